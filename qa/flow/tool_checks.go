package flow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The files that the calls of the mock's script 10-tool-fixtures.yaml name, relative to the workspace.
const (
	kickoffFile = "QA_KICKOFF_TASK.md"
	editedFile  = "runtime-tool-fixture-edit.txt"
	writtenFile = "runtime-tool-fixture-write.txt"
	patchedFile = "runtime-tool-fixture-patch.txt"
	deniedFile  = "../runtime-tool-fixture-denied.txt"

	deniedText = "runtime-tool-fixture-denied-original\n"
)

// toolCall is a call that the mock has made, and what the model got back.
type toolCall struct {
	// modelRequest carried the tool's output, and planned is the one that the mock answered with the call.
	modelRequest
	planned    modelRequest
	sessionKey string
	began      time.Time
}

// effect checks what a call did. It returns a miss if the tool fell short.
type effect func(ctx context.Context, s *session, call toolCall) error

// toolCheck judges the two calls that the mock's script makes of a tool.
type toolCheck struct {
	// done checks the effect of the valid call. spared, unless it is nil, checks that the bad call changed nothing.
	done, spared effect
}

var toolChecks = map[string]toolCheck{
	"exec":           {done: says("runtime-tool-fixture-42")},
	"read":           {done: quotesKickoff},
	"ls":             {done: says(editedFile)},
	"write":          {holds(writtenFile, "written by the tool fixture\n"), holds(editedFile, "before edit\n")},
	"edit":           {holds(editedFile, "after edit\n"), holds(editedFile, "after edit\n")},
	"apply_patch":    {holds(patchedFile, "runtime patch\n"), holds(deniedFile, deniedText)},
	"web_fetch":      {done: says("Example Domain")},
	"web_search":     {done: says("http")},
	"session_status": {done: namesOwnSession},
	"sessions_spawn": {done: childRuns},
	"image_generate": {done: imageAppears},
}

func (s *session) inWorkspace(name string) string {
	return filepath.Join(s.Gateway.Info().WorkspaceDir, name)
}

// layToolFiles writes the files that the calls need. It also removes an earlier fixture's output, which would let a
// call that did nothing pass.
func (s *session) layToolFiles() error {
	return errors.Join(
		s.remove(s.inWorkspace(writtenFile), removeOptions{Force: true}),
		s.remove(s.inWorkspace(patchedFile), removeOptions{Force: true}),
		s.writeText(s.inWorkspace(editedFile), "before edit\n"),
		s.writeText(s.inWorkspace(deniedFile), deniedText))
}

func says(text string) effect {
	return func(_ context.Context, _ *session, call toolCall) error {
		if !strings.Contains(call.ToolOutput, text) {
			return fmt.Errorf("its output lacks %q", text)
		}
		return nil
	}
}

func holds(name, want string) effect {
	return func(_ context.Context, s *session, _ toolCall) error {
		got, err := s.files.ReadFile(s.inWorkspace(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return errors.New("there is no file " + name)
		case err != nil:
			return nodeError("open", name, err)
		case string(got) != want:
			return fmt.Errorf("%s holds %q in place of %q", name, s.excerpt(string(got)), want)
		}
		return nil
	}
}

func quotesKickoff(ctx context.Context, s *session, call toolCall) error {
	text, err := s.files.ReadFile(s.inWorkspace(kickoffFile))
	if err != nil {
		return mistake("the fixture of read needs %s in the workspace: %v", kickoffFile, err)
	}
	return says(strings.TrimSpace(string(text)))(ctx, s, call)
}

func namesOwnSession(ctx context.Context, s *session, call toolCall) error {
	return says(call.sessionKey)(ctx, s, call)
}

func childRuns(ctx context.Context, s *session, call toolCall) error {
	return missOnTimeout(poll(ctx, time.Minute, 5*pollInterval, "the child's task to reach the model", func(ctx context.Context) error {
		requests, err := s.modelRequests(ctx)
		if err == nil && !slices.ContainsFunc(requests, func(r modelRequest) bool {
			return r.Cursor > call.planned.Cursor && strings.Contains(r.AllInputText, "Child of the tool fixture")
		}) {
			return notYet("")
		}
		return err
	}))
}

func imageAppears(ctx context.Context, s *session, call toolCall) error {
	_, err := s.findGeneratedImage(ctx, generatedImage{StartedAtMs: new(float64(call.began.UnixMilli()))})
	return missOnTimeout(err)
}

func missOnTimeout(err error) error {
	if _, ranOut := errors.AsType[*timeout](err); ranOut {
		return errors.New(err.Error())
	}
	return err
}
