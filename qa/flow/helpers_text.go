package flow

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/google/uuid"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Text and values",
		helper{name: "randomUUID", signature: "()", fn: uuid.NewString, doc: "A version 4 UUID."},
		helper{name: "normalizeLowercaseStringOrEmpty", signature: "(value)", fn: foldValue, doc: "Trimmed lower case, or `\"\"` for what is not a string."},
		helper{name: "formatErrorMessage", signature: "(error)", doc: "The message and its causes, with secrets masked.",
			fn: func(s *session, value goja.Value) string { return s.Redact(s.loop.Describe(value)) }},
		helper{name: "splitModelRef", signature: "(ref)", fn: ofText(splitModel), doc: "`{provider, model}` at the first slash, or null."},
		helper{name: "normalizeModelRef", signature: "(ref)", fn: (*session).normalizeModel,
			doc: "As `splitModelRef`, trimmed and with the provider in lower case. It takes an alias of the config's too."},
		helper{name: "extractQaToolPayload", signature: "(result)", fn: transcript.ToolPayload, doc: "A tool result's `details`, else its first text, parsed if it is JSON."},
		helper{name: "hasModelSwitchContinuitySignal", signature: "(text)", fn: ofText(showsContinuity),
			doc: "Whether a paragraph of up to 280 characters names a handoff or switch, and the kickoff task or QA mission."},
		helper{name: "hasDiscoveryLabels", signature: "(text)", fn: ofText(hasDiscoveryLabels), doc: "Whether it has worked, failed, blocked and follow-up."},
		helper{name: "reportsMissingDiscoveryFiles", signature: "(text)", doc: "Whether it says that files were missing, without confirming that it read them.",
			fn: ofText(func(text string) bool { return missingFiles.MatchString(text) && !confirmedReads.MatchString(text) })},
		helper{name: "reportsDiscoveryScopeLeak", signature: "(text)", fn: ofText(scopeLeak.MatchString), doc: "Whether it claims to report on the whole QA run."},
		helper{name: "runScenario", signature: "(name, steps)", fn: (*session).runSubScenario,
			doc: "Runs `{name, run}` steps until one throws, and returns `{name, status, steps, details}` without failing the flow."},
	)
}

var (
	switchWords    = regexp.MustCompile(`(?i)\b(handoff|hand-off|switch(ed|ing)?)\b`)
	kickoffWords   = regexp.MustCompile(`(?i)qa_kickoff_task|kickoff|qa mission`)
	missingFiles   = regexp.MustCompile(`(?i)not present|missing files|blocked by missing|could not inspect`)
	confirmedReads = regexp.MustCompile(`(?i)\b(read|inspected|retrieved|loaded) all (three |3 )?(\w+ )?files\b`)
	scopeLeak      = regexp.MustCompile(`(?i)final qa tally|qa run complete|all mandatory scenarios`)
)

// ofText refuses undefined, of which a test for something bad would say false.
func ofText[T any](read func(string) T) func(required) T {
	return func(text required) T { return read(string(text)) }
}

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func foldValue(value goja.Value) string {
	own, _ := textOf(value)
	return fold(own)
}

type modelRef struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

func (s *session) normalizeModel(ref required) *modelRef {
	provider, model, _ := strings.Cut(s.Gateway.Info().ModelOfAlias(strings.TrimSpace(string(ref))), "/")
	return splitModel(fold(provider) + "/" + strings.TrimSpace(model))
}

func splitModel(ref string) *modelRef {
	provider, model, _ := strings.Cut(ref, "/")
	if provider == "" || model == "" {
		return nil
	}
	return &modelRef{provider, model}
}

func showsContinuity(text string) bool {
	text = strings.TrimSpace(text)
	return utf8.RuneCountInString(text) <= 280 && !strings.Contains(text, "\n\n") && switchWords.MatchString(text) && kickoffWords.MatchString(text)
}

func hasDiscoveryLabels(text string) bool {
	text = strings.ReplaceAll(fold(text), "follow up", "follow-up")
	return strings.Contains(text, "worked") && strings.Contains(text, "failed") && strings.Contains(text, "blocked") && strings.Contains(text, "follow-up")
}

type subStep struct {
	Name string      `json:"name"`
	Run  script.Func `json:"run"`
}

type subSteps []subStep

// DecodeValue implements script.Decoder.
func (steps *subSteps) DecodeValue(loop *script.Loop, value goja.Value) {
	loop.VM.ForOf(value, func(item goja.Value) bool {
		var step subStep
		if err := loop.Decode(item, &step); err != nil {
			loop.Throw(err)
		}
		*steps = append(*steps, step)
		return true
	})
}

func (s *session) runSubScenario(ctx context.Context, name string, steps subSteps) (params, error) {
	if len(steps) == 0 || slices.ContainsFunc(steps, func(step subStep) bool { return step.Run.Source == "" }) {
		return nil, mistake("runScenario needs steps, each with a function as run")
	}
	ran := []verdict.Step{}
	for _, step := range steps {
		var details any
		if err := step.Run.Call(ctx, &details); verdict.IsFailure(err) {
			return nil, err
		} else if err != nil {
			ran = append(ran, verdict.Step{Name: step.Name, Status: verdict.StepFail, Details: err.Error()})
			return params{"name": name, "status": verdict.StepFail, "steps": ran, "details": err.Error()}, nil
		}
		text, _ := details.(string)
		ran = append(ran, verdict.Step{Name: step.Name, Status: verdict.StepPass, Details: text})
	}
	return params{"name": name, "status": verdict.StepPass, "steps": ran}, nil
}
