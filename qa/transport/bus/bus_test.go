package bus_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func texts(messages []bus.Message) (all []string) {
	for _, message := range messages {
		all = append(all, message.Text)
	}
	return all
}

func TestParseTarget(t *testing.T) {
	for target, want := range map[string]string{
		"alice":            "direct alice ",
		" dm:alice ":       "direct alice ", //nolint:gocritic // The spaces are the case.
		"channel:a:b":      "channel a:b ",
		"group:crew":       "group crew ",
		"thread:room/t/1":  "channel room t/1",
		"mailto:alice":     "direct mailto:alice ",
		"thread:room":      "error",
		"thread:/thread-1": "error",
		"dm:":              "error",
		"":                 "error",
	} {
		got := "error"
		if conversation, thread, err := bus.ParseTarget(target); err == nil {
			got = fmt.Sprintf("%s %s %s", conversation.Kind, conversation.ID, thread)
		}
		if got != want {
			t.Errorf("ParseTarget(%q) = %q, want %q", target, got, want)
		}
	}
}

func TestChangesShowInPlaceButNotInThePast(t *testing.T) {
	b := bus.New()
	ref := bus.MessageRef{MessageID: must(b.AddOutbound(bus.Outbound{To: "alice", Text: "old"})).ID, Emoji: "+1", Text: "new"}
	before := b.Snapshot()
	must(b.React(ref))
	must(b.Edit(ref))
	must(b.Delete(ref))

	describe := func(m bus.Message) string {
		return fmt.Sprint(m.Text, " ", len(m.Reactions), m.EditedAt > 0, m.Deleted)
	}
	got := []string{describe(before.Messages[0]), describe(must(b.Read(ref)))}
	for _, event := range b.Snapshot().Events {
		got = append(got, fmt.Sprint(event.Cursor, " ", event.Kind, " ", describe(*event.Message)))
	}
	want := []string{
		"old 0 false false", "new 1 true true",
		"1 outbound-message old 0 false false", "2 reaction-added old 1 false false",
		"3 message-edited new 1 true false", "4 message-deleted new 1 true true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAConversationKeepsItsFirstKindAndTitle(t *testing.T) {
	b := bus.New()
	crew := bus.Conversation{ID: "crew", Kind: bus.Group, Title: "Crew"}
	must(b.AddInbound(bus.Inbound{Conversation: crew}))
	reply := must(b.AddOutbound(bus.Outbound{To: "thread:crew/t1", Text: "hi"}))
	if reply.Conversation != crew || reply.ThreadID != "t1" || reply.SenderID != bus.BotID || len(b.Snapshot().Conversations) != 1 {
		t.Errorf("got %+v in %+v", reply, b.Snapshot().Conversations)
	}
}

func TestResetKeepsOnlyTheCursor(t *testing.T) {
	b := bus.New()
	must(b.CreateThread(bus.NewThread{ConversationID: "room"}))
	must(b.AddOutbound(bus.Outbound{To: "alice"}))
	b.Reset()
	if got, want := string(must(json.Marshal(b.Snapshot()))), `{"cursor":2,"conversations":[],"threads":[],"messages":[],"events":[]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadInputIsRefusedAndRecordsNothing(t *testing.T) {
	b := bus.New()
	errOf := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"needs conversation.id":        errOf(b.AddInbound(bus.Inbound{})),
		`kind is "dm"`:                 errOf(b.AddInbound(bus.Inbound{Conversation: bus.Conversation{ID: "a", Kind: "dm"}})),
		"names no conversation":        errOf(b.AddOutbound(bus.Outbound{})),
		"attachments[0].contentBase64": errOf(b.AddOutbound(bus.Outbound{To: "a", Attachments: []bus.Attachment{{ContentBase64: "?"}}})),
		"qa-bus message not found: x":  errOf(b.Edit(bus.MessageRef{MessageID: "x"})),
		"needs conversationId":         errOf(b.CreateThread(bus.NewThread{})),
		`cannot wait for kind "text"`:  errOf(b.WaitFor(t.Context(), bus.WaitRequest{Kind: "text"})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
	if snapshot := b.Snapshot(); snapshot.Cursor != 0 || len(snapshot.Conversations) != 0 {
		t.Errorf("recorded %+v", snapshot)
	}
}

func TestToolCallsKeepNoText(t *testing.T) {
	arguments := map[string]any{"command": "pwd", "apiToken": 7, "limit": 3, "nested": []any{"s", true, map[string]any{"password": []any{1}}}}
	message := must(bus.New().AddOutbound(bus.Outbound{To: "a", ToolCalls: []bus.ToolCall{{Name: "exec", Arguments: arguments}}}))
	want := []bus.ToolCall{{Name: "exec", Arguments: map[string]any{
		"command": "[redacted]", "apiToken": "[redacted]", "limit": 3, "nested": []any{"[redacted]", true, map[string]any{"password": "[redacted]"}},
	}}}
	if diff := cmp.Diff(want, message.ToolCalls); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSearch(t *testing.T) {
	b := bus.New()
	for _, out := range []bus.Outbound{
		{To: "alice", Text: "Lobster"},
		{To: "thread:room/t", Text: "file", Attachments: []bus.Attachment{{FileName: "lobster.png"}}},
		{To: "channel:room", Text: "tool", ToolCalls: []bus.ToolCall{{Name: "lobster_pot"}}},
		{To: "alice", Text: "crab"},
		{To: "alice", Text: "lobster elsewhere", AccountID: "other"},
	} {
		must(b.AddOutbound(out))
	}
	for query, want := range map[bus.Query][]string{
		{Query: "LOBSTER"}:                         {"Lobster", "file", "tool"},
		{Query: "lobster", ConversationID: "room"}: {"file", "tool"},
		{ThreadID: "t"}:                            {"file"},
		{Limit: 2}:                                 {"tool", "crab"},
	} {
		if diff := cmp.Diff(want, texts(b.Search(query))); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", query, diff)
		}
	}
}

func TestADeletedMessageIsNoMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := bus.New()
		must(b.Delete(bus.MessageRef{MessageID: must(b.AddOutbound(bus.Outbound{To: "a", Text: "done (preview)"})).ID}))
		request := bus.WaitRequest{Kind: "message-text", TextIncludes: "done"}
		if match, err := b.WaitFor(t.Context(), request); err == nil || !strings.Contains(err.Error(), "timed out after 5000ms") {
			t.Errorf("got %+v and error %v, want a timeout", match, err)
		}
		if found := b.Search(bus.Query{Query: "done"}); len(found) > 0 {
			t.Errorf("search found %+v", found)
		}

		matched := make(chan any)
		go func() { matched <- must(b.WaitFor(t.Context(), request)) }()
		synctest.Wait()
		final := must(b.AddOutbound(bus.Outbound{To: "a", Text: "done"}))
		if diff := cmp.Diff(any(final), <-matched); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestPollPagesThroughEveryEventOnce(t *testing.T) {
	b := bus.New()
	for _, text := range []string{"a", "b", "c"} {
		must(b.AddOutbound(bus.Outbound{To: "alice", Text: text}))
	}
	var got []string
	request := bus.PollRequest{Cursor: 99, Limit: 2}
	for range 3 {
		page := must(b.Poll(t.Context(), request))
		for _, event := range page.Events {
			got = append(got, event.Message.Text)
		}
		request.Cursor = page.Cursor
	}
	if diff := cmp.Diff([]string{"a", "b", "c"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFullBusRefusesAndSaysSoForGood(t *testing.T) {
	for name, text := range map[string]string{"events": "x", "bytes": strings.Repeat("x", bus.MaxBytes/4)} {
		t.Run(name, func(t *testing.T) {
			b := bus.New()
			accepted := 0
			for ; accepted <= min(bus.MaxEvents, bus.MaxBytes/len(text)); accepted++ {
				if _, err := b.AddOutbound(bus.Outbound{To: "a", Text: text}); errors.Is(err, bus.ErrFull) {
					break
				}
			}
			if kept := len(b.Snapshot().Messages); kept != accepted || kept == 0 {
				t.Errorf("kept %d of %d accepted messages", kept, accepted)
			}
			b.Reset()
			if err := b.Until(t.Context(), func(bus.Snapshot) bool { return true }); !errors.Is(err, bus.ErrFull) {
				t.Errorf("a wait gave %v, want ErrFull", err)
			}
		})
	}
}
