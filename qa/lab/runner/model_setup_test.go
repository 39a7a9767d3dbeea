package runner

import (
	"errors"
	"testing"
)

func TestAKeyIsReadAsPeopleSaveIt(t *testing.T) {
	for saved, want := range map[string]string{"\ufeffsk-12345678\r\n": "sk-12345678", "": "", "short": "", "Bearer sk-12345678": "", "sk-1234\n5678": ""} {
		r := &Runner{options: Options{ModelKey: func(string) (string, error) { return saved, nil }}}
		if got, err := r.readKey("ACME_API_KEY"); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v", saved, got, err)
		}
	}
	r := &Runner{options: Options{ModelKey: func(string) (string, error) { return "", errors.New("it is absent") }}}
	_, err := r.readKey("ACME_API_KEY")
	expectWords(t, err, "ACME_API_KEY", "it is absent")
}

// A database can split a key over two pages, where no search finds it.
func TestNoDatabaseIsKeptOfAGatewayThatHadAModelsKey(t *testing.T) {
	l := bootedLab(t)
	database := []byte("SQLite format 3\x00")
	_, err := l.scrub("agent.sqlite", database)
	must(t, err)
	l.lab.model.stagedKeys["acme"] = "sk-12345678"
	if kept, err := l.scrub("agent.sqlite", database); err == nil {
		t.Errorf("kept %q", kept)
	}
}
