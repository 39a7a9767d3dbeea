package vetting

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// TestMain plays the trial's process, with the CPU time that its argument gives.
func TestMain(m *testing.M) {
	if limit, err := time.ParseDuration(os.Args[len(os.Args)-1]); err == nil {
		if Try(os.Stdin, limit) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func scopeOf(namespace, name string) children.Scope {
	return children.Scope{Namespace: namespace, Owner: metav1.OwnerReference{Kind: children.KindSuite, Name: name}, Run: 1}
}

func scenarios(count int) func() (Request, error) {
	return func() (Request, error) {
		request := Request{Spec: &v1alpha1.QASuiteSpec{}, Sources: []catalog.Source{{Name: "mine"}}}
		for i := range count {
			request.Sources[0].Files = append(request.Sources[0].Files, catalog.File{Path: fmt.Sprintf("s%d.yaml", i), Data: []byte("chat: [{say: hello}]")})
		}
		return request, nil
	}
}

func verdictOf(v *Vetter, scope children.Scope, gather func() (Request, error)) error {
	for {
		err := v.Vet(scope, gather)
		pending, is := errors.AsType[Pending](err)
		if !is {
			return err
		}
		time.Sleep(pending.Retry)
	}
}

func TestARunIsRefusedOnlyPastItsBudget(t *testing.T) {
	if err := verdictOf(&Vetter{Command: []string{os.Args[0], "1m"}}, scopeOf("a", "good"), scenarios(2)); err != nil {
		t.Errorf("a small suite: %v", err)
	}
	for want, command := range map[string][]string{
		"takes more than 1ms of CPU": {os.Args[0], "1ms"},
		"signal: killed":             {"/bin/sh", "-c", "kill -KILL $$"},
	} {
		err := verdictOf(&Vetter{Command: command}, scopeOf("a", "bad"), scenarios(900))
		if refusal, _ := errors.AsType[*verdict.Failure](err); refusal == nil || refusal.Reason != verdict.ReasonOverBudget || !strings.Contains(refusal.Message, want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestANamespaceTakesOnePlaceUntilItsSuiteIsDeleted(t *testing.T) {
	// Only a request with the scenario s1 hangs.
	v := &Vetter{Command: []string{"/bin/sh", "-c", `case $(/bin/cat) in *s1.yaml*) exec /bin/sleep 600; esac`}}
	for i := range 20 {
		if _, waits := errors.AsType[Pending](v.Vet(scopeOf("hostile", fmt.Sprint(i)), scenarios(2))); !waits {
			t.Fatalf("suite %d does not wait", i)
		}
	}
	if err := verdictOf(v, scopeOf("good", "good"), scenarios(1)); err != nil {
		t.Error(err)
	}
	if _, waits := errors.AsType[Pending](v.Vet(scopeOf("hostile", "0"), scenarios(2))); !waits {
		t.Fatal("the hanging trial has ended")
	}
	v.Forget(capacity.OwnerOf(scopeOf("hostile", "0")))
	if err := verdictOf(v, scopeOf("hostile", "mended"), scenarios(1)); err != nil {
		t.Error(err)
	}
}
