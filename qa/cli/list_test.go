package cli

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestListShowsEveryBuiltinUnlessFlagsNarrowIt(t *testing.T) {
	list := func(args ...string) (string, error) {
		var out strings.Builder
		cmd := Root()
		cmd.SetOut(&out)
		cmd.SetArgs(append([]string{"list"}, args...))
		err := cmd.Execute()
		return out.String(), err
	}
	builtin, _ := catalog.Builtin().Parse()
	if out, err := list(); err != nil || strings.Count(out, "\n") != 1+len(builtin) {
		t.Errorf("want a heading and %d rows, got %v:\n%s", len(builtin), err, out)
	}
	id := builtin[0].ID
	if out, err := list("--scenario", id); err != nil || strings.Count(out, "\n") != 2 || !strings.Contains(out, "\n"+id+" ") {
		t.Errorf("want only %s, got %v:\n%s", id, err, out)
	}
	if out, err := list("--scenario", ""); err == nil {
		t.Errorf("a blank id listed:\n%s", out)
	}
}
