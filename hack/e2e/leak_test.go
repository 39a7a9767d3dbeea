//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// leakSearch records all that a contest shows, passing states included, and searches it for the secrets at the test's end.
type leakSearch struct {
	*contest
	places    map[string]*bytes.Buffer
	following context.Context
	followers []*exec.Cmd
}

func newLeakSearch(l *contest) *leakSearch {
	following, stop := context.WithCancel(context.Background())
	s := &leakSearch{contest: l, places: map[string]*bytes.Buffer{}, following: following}
	for _, kind := range []string{"qasuites", "qascenarios", "qalabs", "pods", "events"} {
		s.follow(kind, "get", kind, "--all-namespaces", "--watch", "-o", "json")
	}
	l.t.Cleanup(func() {
		stop()
		for _, follower := range s.followers {
			_ = follower.Wait()
		}
		s.addManager()
		s.search()
	})
	return s
}

func (s *leakSearch) place(name string) *bytes.Buffer {
	if s.places[name] == nil {
		s.places[name] = &bytes.Buffer{}
	}
	return s.places[name]
}

func (s *leakSearch) follow(place string, args ...string) {
	follower := exec.CommandContext(s.following, "kubectl", args...)
	follower.Stdout = s.place(place)
	if err := follower.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.followers = append(s.followers, follower)
}

// followLab also shows that the search finds the secrets where they are: raw and in base64 in the Gateway's
// workspace, and in the pool's Secret.
func (s *leakSearch) followLab() {
	s.t.Helper()
	s.follow("the lab's container logs", "logs", "--namespace", s.name, "--follow", "--all-containers", s.pod)
	s.follow("the provider's log", "logs", "--namespace", s.name, "--follow", strings.TrimSuffix(s.pod, "gateway")+"provider")
	s.place("the lab's Secrets").WriteString(s.kubectl("get", "secrets", "-o", "json"))

	spilt, _ := s.shell(s.pod, "cat /lab/state/gateway/workspace/spilt.txt")
	cut := strings.LastIndex(spilt, " ")
	for _, text := range []string{spilt[:cut+1], spilt[cut+1:]} {
		if found, all := len(s.secretsIn(text)), len(s.credential.SecretValues()); found != all || all == 0 {
			s.t.Fatalf("the search finds %d of %d secrets in: %s", found, all, text)
		}
	}
	if len(s.secretsIn(s.operator.kubectl("get", "secret", s.name, "-o", "json"))) == 0 {
		s.t.Fatal("the search finds nothing in the pool's Secret")
	}
}

func (s *leakSearch) addManager() {
	var managers corev1.PodList
	s.operator.get(&managers, "pods")
	for _, pod := range managers.Items {
		for _, previous := range []string{"--previous=false", "--previous=true"} {
			if log, err := s.operator.try("", "kubectl", "logs", pod.Name, previous); err == nil {
				s.place("the manager's log").WriteString(log)
			}
		}
		if metrics, err := s.operator.try("", "kubectl", "get", "--raw", "/api/v1/namespaces/clawqa-system/pods/"+pod.Name+":8080/proxy/metrics"); err == nil {
			s.place("metrics").WriteString(metrics)
		}
	}
}

// addArtifacts returns the text of them all.
func (s *leakSearch) addArtifacts() string {
	s.t.Helper()
	dir, place := s.artifacts("suite"), s.place("artifacts")
	if err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		place.WriteString(name + "\n" + string(data))
		return err
	}); err != nil {
		s.t.Error(err)
	}
	return place.String()
}

func (s *leakSearch) search() {
	// A place that was never read would hide nothing.
	for place, word := range map[string]string{
		"qasuites": s.name, "qascenarios": s.name, "qalabs": s.name, "pods": s.name, "events": s.name,
		"the manager's log": `"msg"`, "metrics": "go_goroutines",
	} {
		s.expectWords(place, s.place(place).String(), word)
	}
	for place, text := range s.places {
		for _, secret := range s.secretsIn(text.String()) {
			s.t.Errorf("%s leaked into %s", secret, place)
		}
	}
}

// secretsIn shares no code with the redactor, whose blind spots it is to find.
func (s *leakSearch) secretsIn(text string) (found []string) {
	for _, secret := range s.credential.SecretValues() {
		forms := []string{secret, url.QueryEscape(secret), hex.EncodeToString([]byte(secret))}
		for skipped := range 3 {
			whole := []byte(secret[skipped:][:(len(secret)-skipped)/3*3])
			forms = append(forms, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
		}
		for _, form := range forms {
			if strings.Contains(text, form) {
				found = append(found, secret)
				break
			}
		}
	}
	return found
}
