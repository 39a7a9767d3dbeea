package runner

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The driver "choosy" skips a scenario with a title that says so, and refuses to prepare on a scenario's clock.
func init() {
	factory, _ := transport.Lookup("", "")
	factory.Driver = "choosy"
	factory.PrepareFlow = func(ctx context.Context, _ transport.Adapter, setup transport.FlowSetup) (transport.Prepared, error) {
		if deadline, _ := ctx.Deadline(); time.Until(deadline) < prepareLimit/2 {
			return transport.Prepared{}, errors.New("the preparation has no clock of its own")
		}
		why, _ := strings.CutPrefix(setup.Scenario.Title, "skip: ")
		if why == setup.Scenario.Title {
			why = ""
		}
		return transport.Prepared{Skip: why}, nil
	}
	start := factory.New
	factory.New = func(ctx context.Context, options transport.Options) (transport.Adapter, error) {
		adapter, err := start(ctx, options)
		return threadless{adapter}, err
	}
	transport.Register(factory)
}

// threadless is an adapter that learns of a gap only as it starts.
type threadless struct{ transport.Adapter }

func (threadless) Lacks() catalog.Gaps { return catalog.Gaps{catalog.Threads: "this room has none"} }

func TestWhatALabLacksSkipsAScenarioUnlessItIsNamed(t *testing.T) {
	l := newLab(t, "").configure(labapi.Config{Driver: "choosy"}).ready()
	required := "[]"
	run := func(id, title string, named bool) labapi.Outcome {
		must(t, l.Start(t.Context(), labapi.Attempt{ID: id, Source: "t.yaml", Named: named, Definition: "title: '" + title + "'\n" +
			"scenario: {id: t, surface: test, execution: {timeoutMs: 60000, config: {requiredCapabilities: " + required + "}}}\n" +
			"flow: {steps: [{name: only, actions: [{assert: env.gateway.pid > 0}]}]}"}))
		return l.outcome(id)
	}
	expect(t, run("fits", "fits", true), verdict.Passed, "", "")
	expect(t, run("by a pack", "skip: needs a group", false), verdict.Skipped, verdict.ReasonNotApplicable, "needs a group")
	expect(t, run("by its id", "skip: needs a group", true), verdict.Error, catalog.ReasonScenarioUnfit, "needs a group")
	// An Error retires its lab.
	l, required = newLab(t, "").configure(labapi.Config{Driver: "choosy"}).ready(), "[threads]"
	expect(t, run("a gap, by a pack", "fits", false), verdict.Skipped, verdict.ReasonNotApplicable, "this room has none")
	expect(t, run("a gap, by its id", "fits", true), verdict.Error, catalog.ReasonScenarioUnfit, "this room has none")
}

// patched is a scenario that has a gatewayConfigPatch, and asserts the expressions.
func patched(patch string, expressions ...string) string {
	return strings.Replace(scenario(expressions...), "surface: dm", "surface: dm, gatewayConfigPatch: "+patch, 1)
}

// The fake Gateway does not say which config it runs, so each swap must restart it.
func TestALivePatchLastsForItsScenarioAlone(t *testing.T) {
	const messageTool = `{"tools": {"alsoAllow": ["message"]}}`
	l := newLab(t, "").configure(labapi.Config{Setup: []byte(`{"configPatch": ` + messageTool + `}`)}).ready()
	for _, step := range []struct {
		patch, want string
		restarts    bool
	}{
		{messageTool, "message undefined", false},
		{"{messages: {groupChat: {visibleReplies: message_tool}}}", "undefined message_tool", true},
		{"{}", "undefined undefined", true},
		{"{}", "undefined undefined", false},
	} {
		before := l.gateway().Info().PID
		says := "[env.cfg, JSON.parse(await fs.readFile(env.gateway.configPath, 'utf8'))].every((c) => " +
			"`${c.tools.profile} ${c.tools.alsoAllow} ${c.messages?.groupChat?.visibleReplies}` === 'coding " + step.want + "')"
		outcome := l.outcome(l.start(patched(step.patch, says)))
		expect(t, outcome, verdict.Passed, "", "")
		if restarted := l.gateway().Info().PID != before; restarted != step.restarts || !outcome.Reusable {
			t.Fatalf("%s: restarted is %t, and the notes are %q", step.patch, restarted, outcome.Result.Notes)
		}
	}
}
