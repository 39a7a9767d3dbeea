package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/flow"
)

func TestReferenceIsCurrent(t *testing.T) {
	saved, err := os.ReadFile("../../../docs/helpers.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(render(flow.Helpers()), string(saved)); diff != "" {
		t.Errorf("docs/helpers.md is stale: run go generate ./qa/flow (-want +got):\n%s", diff)
	}
}

func TestLintsTableOfNamesIsUpToDate(t *testing.T) {
	saved, err := os.ReadFile("../../../qa/run/lint/names.json")
	if diff := cmp.Diff(renderTable(flow.Helpers()), string(saved)); err != nil || diff != "" {
		t.Errorf("run go generate ./qa/flow: %v (-want +got):\n%s", err, diff)
	}
}
