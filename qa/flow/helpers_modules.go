package flow

import (
	"context"
	"crypto/sha1" //nolint:gosec // flows compare digests that others made
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"strings"
	"syscall"

	"github.com/dop251/goja"
	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Processes and modules", helper{name: "qaImport", signature: "(specifier)", fn: (*session).importModule, promised: true,
		doc: "A part of Node: `node:fs` (`existsSync`, `promises` and the functions of `fs` with the suffix `Sync`), `node:fs/promises`, " +
			"`node:path`, `node:child_process` (`spawnSync`, `execFileSync`), `node:crypto` (`randomUUID`, `createHash`), " +
			"`node:os` (`tmpdir`), `node:buffer` and `node:url`. A module of OpenClaw's own runner (`./…`) skips the scenario, and any other is an Error."})
}

func unpublished(specifier string) error {
	return skip(fmt.Sprintf("needs the module %s, which is not part of the published Gateway or of this runner", specifier))
}

func (s *session) importModule(specifier string) (script.Builder, error) {
	global := func(name string) goja.Value { return s.loop.VM.Get(name) }
	load, ok := map[string]func() goja.Value{
		"fs":          s.syncFiles,
		"fs/promises": func() goja.Value { return s.helpers.Get("fs") },
		"path":        func() goja.Value { return s.helpers.Get("path") },
		"buffer":      func() goja.Value { return s.object(params{"Buffer": global("Buffer")}) },
		"url": func() goja.Value {
			return s.object(params{"URL": global("URL"), "URLSearchParams": global("URLSearchParams")})
		},
		"os": func() goja.Value {
			return s.object(params{"tmpdir": func() string { return s.Gateway.Info().TempRoot }})
		},
		"crypto": func() goja.Value { return s.object(params{"randomUUID": uuid.NewString, "createHash": s.createHash}) },
		"child_process": func() goja.Value {
			return s.object(params{"spawnSync": s.blockingFunc("spawnSync", s.spawn), "execFileSync": s.blockingFunc("execFileSync", s.execFile)})
		},
	}[strings.TrimPrefix(specifier, "node:")]
	switch {
	case strings.HasPrefix(specifier, "."):
		return nil, unpublished(specifier)
	case !ok:
		return nil, mistake("qaImport has no module %q: see the list in the helpers' reference", specifier)
	}
	return build(func() goja.Value {
		module := s.loop.VM.CreateObject(load().ToObject(s.loop.VM))
		s.put(module, "default", module.Prototype())
		return module
	}), nil
}

func (s *session) blockingFunc(name string, fn any) goja.Value {
	return s.loop.VM.ToValue(s.bind(helper{name: name, fn: fn, blocking: true}))
}

func (s *session) syncFiles() goja.Value {
	module := params{"promises": s.helpers.Get("fs"), "existsSync": func(path string) (bool, error) {
		_, err := s.stat(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return false, nil
		}
		return err == nil, err
	}}
	for _, h := range fileHelpers {
		module[h.name+"Sync"] = s.blockingFunc(h.name+"Sync", h.fn)
	}
	return s.object(module)
}

func (s *session) createHash(algorithm string) (goja.Value, error) {
	start, ok := map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	if !ok {
		return nil, mistake("there is no hash %q: use sha1, sha256 or sha512", algorithm)
	}
	sum := start()
	var object goja.Value
	object = s.object(params{
		"update": func(data script.Bytes) goja.Value { sum.Write(data); return object },
		"digest": func(encoding string) script.Builder { return s.content(sum.Sum(nil), encoding) },
	})
	return object, nil
}

type spawnOptions struct {
	Cwd      string            `json:"cwd"`
	Env      map[string]string `json:"env"`
	Input    script.Bytes      `json:"input"`
	Encoding string            `json:"encoding"`
	Timeout  millis            `json:"timeout"`
}

func (s *session) runChild(ctx context.Context, program string, args []string, options spawnOptions) (openclaw.Exit, error) {
	if program == "" {
		return openclaw.Exit{}, mistake("the name of a program is needed")
	}
	command := openclaw.Command{Argv: append([]string{program}, args...), Env: options.Env, Dir: s.resolve(options.Cwd), Stdin: options.Input}
	return s.exec(ctx, options.Timeout.or(300_000), program, command)
}

func (s *session) spawn(ctx context.Context, program string, args []string, options spawnOptions) (script.Builder, error) {
	exit, err := s.runChild(ctx, program, args, options)
	if verdict.IsFailure(err) {
		// A program that never ran has printed nothing, which a flow could take for an answer.
		return nil, err
	}
	return build(func() goja.Value {
		result := params{
			"status": exit.Code, "signal": goja.Null(),
			"stdout": s.content(exit.Stdout, options.Encoding), "stderr": s.content(exit.Stderr, options.Encoding),
		}
		if err != nil {
			result["status"], result["error"] = goja.Null(), s.loop.ErrorValue(err)
		}
		if exit.Code < 0 {
			result["status"], result["signal"] = goja.Null(), "SIGKILL"
		}
		return s.object(result)
	}), nil
}

func (s *session) execFile(ctx context.Context, program string, args []string, options spawnOptions) (script.Builder, error) {
	exit, err := s.runChild(ctx, program, args, options)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("%s failed (%d): %s", program, exit.Code, s.ending(string(exit.Stderr)))
	}
	return s.content(exit.Stdout, options.Encoding), err
}
