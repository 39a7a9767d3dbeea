package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/transport"
)

func TestFlagsThenTheVariableThenTheSuiteChooseTheCredential(t *testing.T) {
	inEnv, inFile := credentialtest.New("whatsapp", 1, 2), credentialtest.New("whatsapp", 3, 4)
	for name, value := range credentialtest.Env(inEnv) {
		t.Setenv(name, string(value))
	}
	for name, value := range brokertest.Env("http://127.0.0.1:1") {
		t.Setenv(name, value)
	}
	file := filepath.Join(t.TempDir(), "accounts.json")
	if err := os.WriteFile(file, inFile.JSON(), 0o600); err != nil {
		t.Fatal(err)
	}
	ownSecret := &v1alpha1.Credentials{Source: "secret", SecretRef: &v1alpha1.LocalReference{Name: "own"}}
	for _, c := range []struct {
		local            bool
		flags            credentialFlags
		variable, driver string
		suite            *v1alpha1.Credentials
		want             string
	}{
		{local: true, want: "the environment's"},
		{local: true, variable: " Convex ", want: "the broker's"},
		{local: true, variable: "convex", flags: credentialFlags{source: "env"}, want: "the environment's"},
		{local: true, variable: "convex", flags: credentialFlags{file: file}, want: "the file's"},
		{local: true, suite: &v1alpha1.Credentials{Source: "convex"}, want: "the broker's"},
		{local: true, suite: ownSecret, variable: "env", want: "the environment's"},
		{local: true, suite: ownSecret, want: "secret needs a cluster"},
		{local: true, flags: credentialFlags{source: "convex", file: file}, want: "goes with the source env"},
		{local: true, flags: credentialFlags{file: "no-such-secret"}, want: "--credential-file: no such file"},
		{local: true, variable: "vault", want: "must be env, convex, secret or pool"},
		{local: true, driver: "relay", variable: "convex", want: "none"},
		{local: true, driver: "relay", flags: credentialFlags{source: "env"}, want: "needs no credential"},
		{want: "a cluster cannot see"},
		{flags: credentialFlags{file: file}, want: "a cluster cannot see"},
		{suite: ownSecret, want: "secret &{own}"},
		{suite: ownSecret, variable: "pool", want: "pool <nil>"},
		{variable: "pool", flags: credentialFlags{secret: "other"}, want: "secret &{other}"},
		{flags: credentialFlags{source: "secret"}, want: "needs --credential-secret"},
	} {
		t.Setenv(sourceVariable, c.variable)
		spec := &defaultSuite().Spec
		spec.Credentials = c.suite
		spec.Transport = v1alpha1.Transport{Driver: cmp.Or(c.driver, "live"), Channel: "whatsapp"}
		var got string
		switch source, err := c.flags.apply(&cobra.Command{}, spec, c.local); {
		case err != nil:
			got = err.Error()
		case spec.Credentials == nil:
			got = "none"
		case source == nil:
			got = fmt.Sprint(spec.Credentials.Source, " ", spec.Credentials.SecretRef)
		case source.Broker != nil:
			got = "the broker's"
		case source.Given.Equal(inEnv):
			got = "the environment's"
		case source.Given.Equal(inFile):
			got = "the file's"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestEachRunnerIsASubcommandOfRunAndOfNothingElse(t *testing.T) {
	runners := 0
	for _, factory := range transport.All() {
		if factory.Runner == "" {
			continue
		}
		runners++
		cmd, paths, err := Root().Find([]string{"run", factory.Runner, "a.yaml"})
		if err != nil || len(paths) != 1 || cmd.Flag("channel-driver").Value.String() != factory.Driver || cmd.Flag("channel").Value.String() != factory.Channel {
			t.Errorf("run %s is %s with %v, %v", factory.Runner, cmd.CommandPath(), paths, err)
		}
		if cmd, _, _ := Root().Find([]string{factory.Runner}); cmd.HasParent() {
			t.Errorf("%s is also a root command", factory.Runner)
		}
	}
	if cmd, paths, err := Root().Find([]string{"run", "--local", "./whatsapp"}); runners == 0 || err != nil || cmd.Name() != "run" || len(paths) != 2 {
		t.Errorf("with %d runners, a PATH gave %s with %v, %v", runners, cmd.CommandPath(), paths, err)
	}
}

func TestLaneFlagsOverrideOnlyWhatTheyName(t *testing.T) {
	spec := v1alpha1.Transport{Driver: "relay", Channel: "whatsapp"}
	(&laneFlags{endpoint: "http://127.0.0.1:1"}).apply(&spec)
	if _, err := prepare.LaneOf(v1alpha1.LabSettings{Transport: spec}); err == nil {
		t.Error("a driver that would ignore --endpoint took it")
	}
	(&laneFlags{driver: "live", endpoint: "http://127.0.0.1:2"}).apply(&spec)
	if _, err := prepare.LaneOf(v1alpha1.LabSettings{Transport: spec}); err != nil || spec.Channel != "whatsapp" || spec.Endpoint != "http://127.0.0.1:2" {
		t.Errorf("got %+v, %v", spec, err)
	}
}
