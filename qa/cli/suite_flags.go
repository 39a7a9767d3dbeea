package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/provider"
)

// suiteFlags name a suite's file, and override its fields.
type suiteFlags struct {
	pullSecret string
	file       string
	spec       v1alpha1.QASuiteSpec
}

func (f *suiteFlags) bind(cmd *cobra.Command) {
	f.spec = defaultSuite().Spec
	flags, spec := cmd.Flags(), &f.spec
	flags.StringVarP(&f.file, "filename", "f", "", "a file with a QASuite, and any ConfigMaps and Secrets that it reads; - is standard input")
	flags.StringArrayVar((*[]string)(&spec.Select.IDs), "scenario", nil, "run this id or glob (repeatable)")
	flags.StringArrayVar((*[]string)(&spec.Select.Packs), "pack", nil, "run this pack (repeatable)")
	flags.Int32Var(&spec.Concurrency, "concurrency", spec.Concurrency, "the most labs at once")
	flags.Int32Var(&spec.Retries, "retries", spec.Retries, "how often a scenario that does not pass runs again")
	flags.Int32Var(&spec.Repeat, "repeat", 0, "run each scenario this many times, and judge it by its pass rate")
	flags.Int32Var(&spec.PassRate, "pass-rate", 0, "with --repeat, the percentage of the runs that must pass (default 100)")
	flags.DurationVar(&spec.Timeout.Duration, "timeout", spec.Timeout.Duration, "the limit of the whole run")
	flags.StringVar((*string)(&spec.Isolation), "isolation", string(spec.Isolation), "Auto, or PerScenario for a new lab each")
	flags.BoolVar(&spec.FailFast, "fail-fast", false, "cancel the rest once a scenario has failed")
	flags.StringVar(&spec.Provider.Mode, "provider-mode", spec.Provider.Mode, "what answers the Gateway: "+strings.Join(provider.Modes(), ", "))
	flags.StringVar(&spec.Provider.Model, "model", "", "the primary model, as vendor/name")
	flags.StringVar(&spec.Provider.AlternateModel, "alt-model", "", "the alternate model, as vendor/name")
	flags.StringVar(&spec.Gateway.Image, "gateway-image", "", "the Gateway's image, on a cluster")
	flags.StringVar(&f.pullSecret, "image-pull-secret", "", "on a cluster, a Secret in the suite's namespace with the login of a registry")
}

func (f *suiteFlags) manifest(cmd *cobra.Command) (manifest, error) {
	m, err := f.read(cmd)
	if err != nil {
		return manifest{}, fmt.Errorf("%s: %w", f.file, err)
	}
	spec := &m.suite.Spec
	for flag, override := range map[string]func(){
		"scenario":      func() { spec.Select.IDs, spec.Select.Packs = f.spec.Select.IDs, f.spec.Select.Packs },
		"pack":          func() { spec.Select.IDs, spec.Select.Packs = f.spec.Select.IDs, f.spec.Select.Packs },
		"concurrency":   func() { spec.Concurrency = f.spec.Concurrency },
		"retries":       func() { spec.Retries = f.spec.Retries },
		"repeat":        func() { spec.Repeat = f.spec.Repeat },
		"pass-rate":     func() { spec.PassRate = f.spec.PassRate },
		"timeout":       func() { spec.Timeout = f.spec.Timeout },
		"isolation":     func() { spec.Isolation = f.spec.Isolation },
		"fail-fast":     func() { spec.FailFast = f.spec.FailFast },
		"provider-mode": func() { spec.Provider.Mode = f.spec.Provider.Mode },
		"model":         func() { spec.Provider.Model = f.spec.Provider.Model },
		"alt-model":     func() { spec.Provider.AlternateModel = f.spec.Provider.AlternateModel },
		"image-pull-secret": func() {
			spec.Pod.ImagePullSecrets = append(spec.Pod.ImagePullSecrets, v1alpha1.LocalReference{Name: f.pullSecret})
		},
		"gateway-image": func() { spec.Gateway.Image = f.spec.Gateway.Image },
	} {
		if cmd.Flags().Changed(flag) {
			override()
		}
	}
	return m, m.check(cmd.Context())
}

func (f *suiteFlags) read(cmd *cobra.Command) (manifest, error) {
	switch {
	case !cmd.Flags().Changed("filename"):
		return manifest{suite: defaultSuite()}, nil
	case f.file == "-":
		return readManifest(cmd.InOrStdin())
	}
	file, err := os.Open(f.file)
	if err != nil {
		return manifest{}, err
	}
	defer func() { _ = file.Close() }()
	return readManifest(file)
}
