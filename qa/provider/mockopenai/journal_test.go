package mockopenai

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/qa/provider"
)

func TestRecord(t *testing.T) {
	server := NewServer()
	const body = `{"model":"gpt-5.5-alt","instructions":"Be brief.","prompt_cache_key":"s1","input":[
		{"role":"user","content":[{"type":"input_text","text":"look"},{"type":"input_image"}]},
		{"role":"assistant","content":[{"type":"output_text","text":"not input"}]},
		{"type":"function_call","call_id":"c1","name":"read","arguments":"{}"},
		{"type":"function_call_output","call_id":"c1","output":"Error: no"},
		{"role":"user","content":"please continue"}]}`
	post(server, "/v1/responses", body)
	got := get[[]record](t, server, "/debug/requests")
	contains(t, string(got[0].Body), `"model":"gpt-5.5-alt"`)
	equal(t, "records", []record{{
		CompactionSummaryFaultMode: "none", EarlierAnswers: "not input",
		Cursor: 1, Raw: body, RawByteLength: len(body), Body: got[0].Body, Model: "gpt-5.5-alt", ProviderVariant: "openai",
		SessionID: "s1", RequestKind: "tool-continuation", Instructions: "Be brief.", Prompt: "please continue",
		AllInputText: "Be brief.\nlook\nError: no\nplease continue", ImageInputCount: 1,
		ToolOutput: "Error: no", ToolOutputCallID: "c1", ToolOutputStructuredError: true,
		Outcome: "success", Reply: provider.Fallback, Unanswered: "no rule matched",
	}}, got)
}

func TestCursors(t *testing.T) {
	c := newChat(t, "")
	c.say("one")
	c.say("two")
	equal(t, "cursor", object{"cursor": 2.0}, get[object](t, c.server, "/debug/request-cursor"))
	newer := get[[]record](t, c.server, "/debug/requests?after=1")
	if len(newer) != 1 || newer[0].Prompt != "two" {
		t.Errorf("after 1: %+v", newer)
	}
	for query, want := range map[string]int{"2": 200, "3": 409, "-1": 400, "x": 400, "": 400, "1.5": 400} {
		equal(t, "after="+query, want, send(c.server, http.MethodGet, "/debug/requests?after="+query, nil).Code)
	}
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc) //nolint:gosec // A heap is far smaller than 2^63.
}

func TestTheJournalIsBoundedAndAReadOfDroppedEntriesErrors(t *testing.T) {
	for _, test := range []struct {
		name              string
		requests, padding int
		heap              int64
	}{
		{"by count", 100_000, 0, 8 << 20},
		{"by size", 60, 1 << 20, maxJournalBytes + 8<<20},
	} {
		t.Run(test.name, func(t *testing.T) {
			// Every request has a session of its own, and every other one is unanswered.
			server := newChat(t, `rules: [{match: {}, reply: {once: true, text: first}}]`).server
			padding := strings.Repeat("x", test.padding)
			before := heapInUse()
			for i := range test.requests {
				post(server, "/v1/responses", fmt.Sprintf(`{"prompt_cache_key":"%d","input":"hi","user":"%s"}`, i/2, padding))
			}
			if grown := heapInUse() - before; grown > test.heap {
				t.Errorf("the heap grew by %d MiB", grown>>20)
			}
			for _, path := range []string{"/debug/requests", "/debug/requests?after=1"} {
				response := send(server, http.MethodGet, path, nil)
				equal(t, path, http.StatusConflict, response.Code)
				contains(t, response.Body.String(), "has dropped requests 1 to")
			}
			equal(t, "newest", 2, len(get[[]record](t, server, fmt.Sprintf("/debug/requests?after=%d", test.requests-2))))
			notes := get[[]string](t, server, "/debug/notes")
			equal(t, "notes", maxMisses+2, len(notes))
			contains(t, strings.Join(notes, "\n"), fmt.Sprintf("%d earlier requests", test.requests/2-maxMisses), "has dropped")
		})
	}
}

func TestADelayedRequestIsInFlightAndLeavesNothingAfterAReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newChat(t, `rules: [{match: {}, reply: {text: late, delayMs: 5000}}]`).server
		answers := make(chan string)
		ask := func() { answers <- post(server, "/v1/responses", `{"input":"slow"}`).Body.String() }
		start := time.Now()
		go ask()
		synctest.Wait()
		equal(t, "in flight", []inflightRequest{{"slow", "slow"}}, get[[]inflightRequest](t, server, "/debug/inflight-requests"))
		contains(t, <-answers, "late")
		equal(t, "delay", 5*time.Second, time.Since(start))
		equal(t, "in flight", []inflightRequest{}, get[[]inflightRequest](t, server, "/debug/inflight-requests"))

		go ask()
		synctest.Wait()
		post(server, "/debug/reset", "")
		<-answers
		equal(t, "journal", []record{}, get[[]record](t, server, "/debug/requests"))
	})
}

func TestNotesNeverCutAWord(t *testing.T) {
	for padding := excerptLength - 30; padding < excerptLength; padding++ {
		if got := excerpt(strings.Repeat("x", padding) + " sk-0123456789"); strings.Contains(got, "sk") && !strings.Contains(got, "sk-0123456789") {
			t.Errorf("half a secret: %q", got)
		}
	}
}
