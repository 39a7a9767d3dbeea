package inputs

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/qa/run/prepare"
)

// Digests are part of a stored run's id, so a change would rerun every such suite. The wanted values are from openssl.
func TestDigestsOfSecretsNeverChange(t *testing.T) {
	for purpose, want := range map[string]string{
		"input":      "82c2a274e4efcd159af729a6b3bca0292d9f859a9e63a01f51476e06258f7e08",
		"credential": "b84cefae067541a36c6e2066ce64d426c9e609e5d942bdfb438ae6cc5f41e9db",
	} {
		if got := (Store{Key: []byte("key")}).secretDigest(purpose, &metav1.ObjectMeta{UID: "uid"}, "content"); got != want {
			t.Errorf("the digest for %s is %s", purpose, got)
		}
	}
}

func TestOnlyASecretIsPolled(t *testing.T) {
	const poll = 30 * time.Second
	for name, test := range map[string]struct {
		secret     bool
		wake, want time.Duration
	}{
		"a ConfigMap":              {false, 0, 0},
		"a Secret":                 {true, time.Hour, poll},
		"an earlier wake-up stays": {true, time.Second, time.Second},
	} {
		if got := (Store{Poll: poll}).Wake([]prepare.Reference{{Secret: test.secret}}, test.wake); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
