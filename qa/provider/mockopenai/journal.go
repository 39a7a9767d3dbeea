package mockopenai

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	maxRecords       = 2000
	maxJournalBytes  = 64 << 20
	maxImageRequests = 20
)

// journal holds the newest requests of one scenario, within a count and a size.
type journal struct {
	trace verdict.Trace
	usage v1alpha1.Usage
	mu    sync.Mutex
	// records are encoded, so that size is exact and polling is cheap. The last has the cursor.
	records []json.RawMessage
	size    int
	cursor  int

	inflight      map[int]inflightRequest
	imageRequests []json.RawMessage
	misses        misses
	missed        []provider.Miss
	malformed     string
	saboteur      saboteur
	holds         holds
}

type inflightRequest struct {
	Prompt       string `json:"prompt"`
	AllInputText string `json:"allInputText"`
}

func newJournal() *journal {
	return &journal{inflight: map[int]inflightRequest{}, saboteur: saboteur{spoilt: map[string]bool{}}}
}

// add records a request, which counts as in flight until answered is called.
func (j *journal) add(entry *record) (answered func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.trace = append(j.trace[max(0, len(j.trace)-2*tracedRequests):], entry.moments()...)
	j.usage.Add(entry.usage())
	j.cursor++
	cursor := j.cursor
	entry.Cursor = cursor
	encoded := bytes.Clone(encodeJSON(entry)) // Without the encoder's spare capacity.
	j.records = append(j.records, encoded)
	j.size += len(encoded)
	for len(j.records) > maxRecords || j.size > maxJournalBytes {
		j.size -= len(j.records[0])
		j.records[0] = nil
		j.records = j.records[1:]
	}
	if entry.Unanswered != "" {
		j.misses.add(describeMiss(*entry))
	}
	j.inflight[cursor] = inflightRequest{Prompt: entry.Prompt, AllInputText: entry.AllInputText}
	return func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.inflight, cursor)
	}
}

// after returns every record after a cursor. It fails if some were dropped, since a check that no request called a tool
// could pass on a partial list.
func (j *journal) after(cursor int) ([]json.RawMessage, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	dropped := j.cursor - len(j.records)
	switch {
	case cursor > j.cursor:
		return nil, fmt.Errorf("cursor %d is ahead of the journal, which ends at %d", cursor, j.cursor)
	case cursor < dropped:
		return nil, fmt.Errorf("the journal has dropped requests 1 to %d, since it keeps at most %d requests and %d MiB; "+
			"read /debug/request-cursor first and ask for /debug/requests?after=<cursor>", dropped, maxRecords, maxJournalBytes>>20)
	}
	return slices.Clone(j.records[cursor-dropped:]), nil
}

func (j *journal) lastCursor() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.cursor
}

func (j *journal) inflightRequests() []inflightRequest {
	j.mu.Lock()
	defer j.mu.Unlock()
	requests := []inflightRequest{}
	for _, cursor := range slices.Sorted(maps.Keys(j.inflight)) {
		requests = append(requests, j.inflight[cursor])
	}
	return requests
}

func (j *journal) addImageRequest(body json.RawMessage) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.imageRequests = append(j.imageRequests, body)
	j.imageRequests = slices.Delete(j.imageRequests, 0, max(0, len(j.imageRequests)-maxImageRequests))
}

func (j *journal) recentImageRequests() []json.RawMessage {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.imageRequests)
}

// addRefusal notes a request that was not understood, and so has no record.
func (j *journal) addRefusal(path string, reason error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.misses.add(fmt.Sprintf("The mock model refused a request to %s: %s", path, excerpt(reason.Error())))
	j.keepMiss(provider.Miss{Why: fmt.Sprintf("it cannot serve %s: %s", path, excerpt(reason.Error())), Spread: true})
}

func (j *journal) notes() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	notes := j.misses.lines()
	if dropped := j.cursor - len(j.records); dropped > 0 {
		notes = append(notes, fmt.Sprintf("The mock model's journal has dropped its oldest %d requests, so reading all of it is an error.", dropped))
	}
	return notes
}
