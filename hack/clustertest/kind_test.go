// Package clustertest tests hack/cluster with stand-ins for the programs that it calls.
package clustertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// standIns keep each kind cluster as a file in $CLUSTERS. A kubeconfig holds the path of its cluster's file.
var standIns = map[string]string{
	"docker":     `[[ -z ${NO_DOCKER-} ]]`,
	"apt-get":    ``,
	"sudo":       ``,
	"micromamba": `while [[ $1 != --prefix ]]; do shift; done; mkdir -p "$2/bin"; cp "${0%/*}"/{kind,kubectl} "$2/bin"`,
	"kubectl":    `[[ -e $KUBECONFIG && -e $(<"$KUBECONFIG") ]]`,
	"kind": `case $1 in
create) [[ ! -e $CLUSTERS/$4 ]] && touch "$CLUSTERS/$4" && echo "$CLUSTERS/$4" >"$KUBECONFIG" && [[ -z ${START_FAILS-} ]] ;;
load) [[ -e $CLUSTERS/$5 ]] && cp "$3" "$CLUSTERS/../loaded" ;;
delete) rm -f "$CLUSTERS/$4" ;;
esac`,
}

// machine has a kind cluster of the user's, named clawqa.
type machine struct {
	*testing.T
	dir string
}

func newMachine(t *testing.T) machine {
	if _, err := exec.LookPath("flock"); err != nil {
		t.Skip("hack/cluster needs Linux:", err)
	}
	m := machine{t, t.TempDir()}
	for name, script := range standIns {
		m.write("bin/"+name, "#!/usr/bin/env bash\n"+script+"\n")
	}
	m.write("clusters/clawqa", "")
	return m
}

func (m machine) write(name, text string) {
	name = filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o700); err != nil { //nolint:gosec // Some are programs.
		m.Fatal(err)
	}
}

// expect runs a command, and checks how it ends and how many clusters there then are beside one named clawqa.
func (m machine) expect(command string, succeeds, named bool, others int, env ...string) {
	m.Helper()
	cmd := exec.CommandContext(m.Context(), "../cluster", strings.Fields(command)...)
	cmd.Env = slices.Concat(env, []string{"PATH=" + m.dir + "/bin:/usr/bin:/bin", "CLAWQA_CACHE=" + m.dir + "/cache", "CLAWQA_CLUSTER_DRIVER=kind", "CLUSTERS=" + m.dir + "/clusters"})
	out, err := cmd.CombinedOutput()
	clusters, _ := filepath.Glob(m.dir + "/clusters/*")
	rest := slices.DeleteFunc(slices.Clone(clusters), func(name string) bool { return strings.HasSuffix(name, "/clawqa") })
	if (err == nil) != succeeds || (len(rest) < len(clusters)) != named || len(rest) != others {
		m.Fatalf("%s ended with %v and left %q:\n%s", command, err, clusters, out)
	}
}

func TestAUsersKindClusterOfTheSameNameIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	m.expect("up", false, true, 1, "START_FAILS=1")
	m.expect("up", true, true, 1)
	m.expect("up", true, true, 1)
	m.expect("down", false, true, 1, "NO_DOCKER=1")
	m.expect("down", true, true, 0)
}

func TestAStateThatRecordsNoNameDeletesOnlyAClusterThatAnswersToIt(t *testing.T) {
	m := newMachine(t)
	m.write("cache/clusters/clawqa/driver", "kind")
	m.expect("up", true, true, 1)
	m.expect("down", true, true, 0)

	m.write("cache/clusters/clawqa/ready", "")
	m.write("cache/clusters/clawqa/kubeconfig", m.dir+"/clusters/clawqa")
	m.expect("down", true, false, 0)
}

func TestKindItselfLoadsAnImage(t *testing.T) {
	m := newMachine(t)
	m.write("image.tar", "layers")
	m.expect("up", true, true, 1)
	m.expect("load "+m.dir+"/image.tar", true, true, 1)
	if loaded, err := os.ReadFile(m.dir + "/loaded"); string(loaded) != "layers" {
		t.Errorf("kind got %q: %v", loaded, err)
	}
}
