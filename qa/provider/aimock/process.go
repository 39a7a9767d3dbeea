package aimock

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

// DefaultAnswer is the answer to everything while there is no fixture at all.
const DefaultAnswer = "AIMOCK_QA_OK"

const stderrTailBytes = 2 << 10

//go:embed node/*.mjs
var scripts embed.FS

// process is AIMock, running in Node.
type process struct {
	url *url.URL
	// exited ends, with the cause, when the process does.
	exited context.Context
	input  io.Closer
}

// startProcess keeps all its files in dir. options are AIMock's own.
func startProcess(ctx context.Context, packages nodepkg.Store, dir string, options map[string]any, files []fixtureFile) (*process, error) {
	installed, err := packages.Dir(ctx, npmPackage)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, scripts); err != nil {
		return nil, err
	}
	// The process ends with its input, and so never outlives this one.
	command := exec.CommandContext(context.WithoutCancel(ctx), packages.Node, filepath.Join(dir, "node", "server.mjs"))
	stderrTail := redact.New().Tail(stderrTailBytes)
	command.Dir, command.Env, command.Stderr = dir, []string{"PATH=" + packages.Path()}, stderrTail
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("start AIMock: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = command.Process.Kill() })()

	var greeting struct{ URL, Refusal string }
	err = json.NewEncoder(input).Encode(map[string]any{
		"entry": filepath.Join(installed, "dist", "index.js"), "options": options, "files": files, "defaultAnswer": DefaultAnswer,
		"wording": map[string]string{
			"recap": wording.RecapOpening, "recapAnswer": provider.RecapAnswer, "retry": wording.RetryPattern,
			"contextOpening": wording.ContextOpening, "contextBegin": wording.ContextBegin, "contextEnd": wording.ContextEnd,
			"timestamp": wording.TimestampPattern, "sender": wording.SenderPattern,
		},
	})
	if err == nil {
		err = json.NewDecoder(output).Decode(&greeting)
	}
	exited, exit := context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		_, _ = io.Copy(io.Discard, output)
		_ = command.Wait() // The state has the cause.
		exit(fmt.Errorf("AIMock has ended (%s): %s", command.ProcessState, stderrTail))
	}()
	p := &process{exited: exited, input: input}
	if err == nil && greeting.Refusal == "" {
		if p.url, err = url.Parse(greeting.URL); err == nil {
			return p, nil
		}
	}
	if p.stop(); greeting.Refusal != "" {
		return nil, badFixtures(errors.New(greeting.Refusal))
	}
	return nil, context.Cause(exited)
}

func (p *process) stop() {
	_ = p.input.Close() // It fails only if the process has gone.
	<-p.exited.Done()
}

func badFixtures(err error) error {
	return &verdict.Failure{Reason: verdict.ReasonConfigRejected, Message: "AIMock's fixtures: " + err.Error()}
}
