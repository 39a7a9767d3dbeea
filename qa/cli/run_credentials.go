package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

const (
	sourceVariable = "OPENCLAW_QA_CREDENTIAL_SOURCE"
	// sourceEnv is the one source that the API does not have.
	sourceEnv = "env"
)

// credentialFlags say where a run's labs get their chat accounts.
type credentialFlags struct{ source, file, secret string }

func (f *credentialFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.source, "credential-source", "", "env or convex with --local; secret, pool or convex on a cluster (default $"+sourceVariable+", then the suite's)")
	flags.StringVar(&f.file, "credential-file", "", "with --local, a `FILE` that holds the credential in place of the environment")
	flags.StringVar(&f.secret, "credential-secret", "", "on a cluster, the `NAME` of a Secret with the OPENCLAW_QA_* keys")
}

// apply sets the suite's credentials. For a local run that needs one, it also returns their source.
func (f *credentialFlags) apply(cmd *cobra.Command, spec *v1alpha1.QASuiteSpec, local bool) (*locallease.Source, error) {
	lane, err := prepare.LaneOf(spec.LabSettings)
	switch {
	case *f == credentialFlags{} && spec.Credentials == nil && lane.Transport.CredentialKind == "":
		return nil, nil // An unknown lane is refused with the rest of the suite.
	case err != nil:
		return nil, err
	case spec.Credentials == nil && lane.Transport.CredentialKind == "":
		return nil, fmt.Errorf("transport %s needs no credential, so leave out the --credential-* flags", lane.Driver)
	}
	chosen := *cmp.Or(spec.Credentials, &v1alpha1.Credentials{})
	if err := f.choose(&chosen, local); err != nil {
		return nil, err
	}
	spec.Credentials = &chosen
	kind, err := prepare.CredentialKind(spec.LabSettings)
	if err != nil || !local {
		return nil, err
	}
	spec.Concurrency = 1 // A second lab would only wait for the first one's accounts.
	source := &locallease.Source{Kind: kind, Waiting: func(why string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Waiting for a %s credential: %s\n", kind, text.Line(why))
	}}
	if chosen.Source == sourceEnv {
		source.Given, err = f.read(kind)
		return source, err
	}
	settings, err := convex.SettingsFromEnv(os.Getenv)
	source.Broker = convex.New(settings, nil)
	return source, err
}

// choose sets the credential source from the flags, or else the environment variable, or else the suite.
func (f *credentialFlags) choose(chosen *v1alpha1.Credentials, local bool) error {
	var implied string
	switch {
	case f.file != "" && f.secret != "":
		return errors.New("give --credential-file or --credential-secret, not both")
	case f.file != "":
		implied = sourceEnv
	case f.secret != "":
		implied, chosen.SecretRef = "secret", &v1alpha1.LocalReference{Name: f.secret}
	}
	source := strings.ToLower(cmp.Or(f.source, implied, strings.TrimSpace(os.Getenv(sourceVariable)), chosen.Source, sourceEnv))
	switch {
	case implied != "" && source != implied:
		return errors.New("--credential-file goes with the source env, and --credential-secret with secret")
	case source != sourceEnv && source != "convex" && source != "secret" && source != "pool":
		return errors.New("--credential-source and " + sourceVariable + " must be env, convex, secret or pool")
	case local && (source == "secret" || source == "pool"):
		return fmt.Errorf("the credential source %s needs a cluster; with --local, set --credential-source to env or convex", source)
	case !local && source == sourceEnv:
		return errors.New("a cluster cannot see this machine's credential or its lock: add --local, or give --credential-secret NAME or --credential-source pool or convex")
	case source == "secret" && chosen.SecretRef == nil:
		return errors.New("the credential source secret needs --credential-secret NAME")
	case source != "secret":
		chosen.SecretRef = nil
	}
	chosen.Source = source
	return nil
}

func (f *credentialFlags) read(kind string) (credential.Credential, error) {
	if f.file == "" {
		variables := map[string][]byte{}
		for _, entry := range os.Environ() {
			name, value, _ := strings.Cut(entry, "=")
			variables[name] = []byte(value)
		}
		return credential.FromEnv(kind, variables)
	}
	file, err := os.Open(f.file)
	if err != nil {
		return credential.Credential{}, fmt.Errorf("--credential-file: %w", errors.Unwrap(err)) // It may be a secret, typed in the wrong place.
	}
	defer file.Close()
	given, err := credential.FromFile(kind, file)
	if err != nil {
		return given, fmt.Errorf("%s: %w", f.file, err)
	}
	return given, nil
}
