package lint

import (
	"fmt"
	"strings"
	"testing"
)

func TestATextThatACommentCutsShortIsWarnedOf(t *testing.T) {
	for text, warns := range map[string]bool{
		"ticket #12": true, "'ticket #12'": false, "ticket # as agreed": false, "'ticket' #12": false, "|\n              ticket #12": false,
	} {
		findings := fmt.Sprint(Scenario(mustParse(t, actions("waitForOutbound:\n            textIncludes: "+text))))
		if strings.Contains(findings, `a.yaml:11: warning: "#12" is a comment`) != warns || !warns && findings != "[]" {
			t.Errorf("findings for %q = %s", text, findings)
		}
	}
}
