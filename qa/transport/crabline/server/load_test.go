package server

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/httpxtest"
)

var proxiedPaths = map[string]string{"the Gateway's": ProviderPrefix + "/send", "the runner's": InboundPath}

func TestEveryReplyIsWholeUnderLoad(t *testing.T) {
	for name, path := range proxiedPaths {
		t.Run(name, func(t *testing.T) {
			_, url := inFrontOf(t, httpxtest.Serve)
			httpxtest.ExpectWhole(t, url+path)
		})
	}
}

func TestOurOwnCutEndsTheJournal(t *testing.T) {
	for name, path := range proxiedPaths {
		s, url := inFrontOf(t, httpxtest.Serve)
		httpxtest.CloseEarly(s.upstream)
		httpxtest.Post(t, url+path)
		if _, err := s.journal.length(); err == nil || !strings.Contains(err.Error(), "clawqa's own proxy") {
			t.Errorf("after a cut in %s call, the journal's error is %v", name, err)
		}
	}
}
