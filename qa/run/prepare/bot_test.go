package prepare_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func load(t *testing.T, more, before, after string, sources ...catalog.Source) prepare.Run {
	t.Helper()
	var spec v1alpha1.QASuiteSpec
	if err := yaml.UnmarshalStrict([]byte(`{gateway: {configFrom: {secret: {name: new}}}, compareWith: {gateway: {configFrom: {secret: {name: old}}}}, `+more+`}`), &spec); err != nil {
		t.Fatal(err)
	}
	read := func(reference prepare.Reference) (map[string][]byte, error) {
		return map[string][]byte{"c": []byte(keys{"old": before, "new": after}[reference.Name])}, nil
	}
	if sources == nil {
		sources = []catalog.Source{catalog.Builtin()}
	}
	run, err := prepare.Load(&spec, sources, read, prepare.AnyLane)
	if err == nil {
		run, err = run.WithInputs(&spec, read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func idsOf(run prepare.Run) (ids []string) {
	for _, entry := range run.Entries {
		if !entry.Baseline {
			ids = append(ids, entry.Scenario.ID)
		}
	}
	return ids
}

func TestTheDefaultPackIsMadeFromBothConfigsAndHoldsNoRealID(t *testing.T) {
	run := load(t, "", `{channels: {telegram: {allowFrom: ["5550001"], groups: {"-5550003": {topics: {}}}}}}`,
		`{agents: {entries: {main: {}, "New one": {}}}, channels: {slack: {allowFrom: ["5550002"]}, telegram: {groups: {"-5550003": {skills: []}}}}}`)
	want := []string{"my-bot-agent-new-one", "my-bot-agent-main", "my-bot-chat-slack", "my-bot-chat-telegram", "my-bot-replies", "cron-callback", "my-bot-config",
		"my-bot-plugin-slack", "my-bot-plugin-telegram"}
	if diff := cmp.Diff(want, idsOf(run)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	public := fmt.Sprint(run.Untested, run.Coverage)
	for _, entry := range run.Entries {
		public += entry.Scenario.Text
		if config := entry.Inputs[labapi.InputConfig]; !bytes.Contains(config, []byte("5550001")) || !bytes.Contains(config, []byte("5550002")) {
			t.Errorf("%s does not get the senders of both sides: %s", entry.Label(), config)
		}
	}
	if strings.Contains(public, "555000") || len(run.Coverage.ChangedUnexercised) != 1 {
		t.Errorf("got %s", public)
	}
}

func TestOfManySendersEachWhoChangesIsTried(t *testing.T) {
	config := func(without int) string {
		var senders []string
		for i := range 500 {
			if i != without {
				senders = append(senders, fmt.Sprintf(`"u%03d"`, i))
			}
		}
		return `{channels: {telegram: {allowFrom: [` + strings.Join(senders, ",") + `]}}}`
	}
	run := load(t, "select: {ids: [my-bot-chat-telegram]}", config(-1), config(477))
	if text := run.Entries[0].Scenario.Text; !strings.Contains(text, "takes a DM from …77~") || strings.Count(text, "observeSender") > 20 || run.Coverage != nil {
		t.Errorf("with coverage %v, it is:\n%s", run.Coverage, text)
	}
}

func TestALaneThatCannotStandInKeepsItsOwnPack(t *testing.T) {
	const config = `{channels: {telegram: {}}}`
	if ids := idsOf(load(t, "transport: {driver: crabline, channel: telegram}", config, config)); ids[0] != "channel-canary" {
		t.Errorf("got %v", ids)
	}
}

func TestAChatMayNameAnyOfTheUsersChannels(t *testing.T) {
	const config = `{channels: {telegram: {}, slack: {}}}`
	for channel, runs := range map[string]bool{"slack": true, "discord": false} {
		run := load(t, "", config, config, prepare.Inline("a.yaml", "chat: [{say: hi, on: "+channel+"}]"))
		if skip := run.Entries[0].SkipReason; (skip == "") != runs {
			t.Errorf("on %s, the skip is %q", channel, skip)
		}
	}
}
