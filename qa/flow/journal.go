package flow

import (
	"context"
	"encoding/json"
)

// modelRequest is a record of the mock's journal.
type modelRequest struct {
	Cursor                    int
	Rule                      string
	Instructions              string
	AllInputText              string
	EarlierAnswers            string
	PlannedToolName           string
	PlannedToolCallID         string
	ToolOutput                string
	ToolOutputCallID          string
	ToolOutputStructuredError bool
}

// modelRequests returns the mock's journal, which is empty for a provider that keeps none.
func (s *session) modelRequests(ctx context.Context) (requests []modelRequest, err error) {
	if s.Lane.MockURL == "" {
		return nil, nil
	}
	return readJournal[modelRequest](ctx, s, "")
}

// readJournal returns the records that a query selects, each with the fields that T has.
func readJournal[T any](ctx context.Context, s *session, query string) (requests []T, err error) {
	journal, err := s.fetchJSON(ctx, s.Lane.MockURL+"/debug/requests"+query)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(journal, &requests); err != nil {
		return nil, runnerFault("read the mock's journal: %v", err)
	}
	return requests, nil
}
