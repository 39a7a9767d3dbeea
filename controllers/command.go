package controllers

import (
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/controllers/vetting"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/openclaw"
)

// Command returns `clawqa manager`.
func Command() *cobra.Command {
	options := Options{RunnerPort: pods.Port, Clock: clock.RealClock{}}
	var brokerNamespaces string
	cmd := &cobra.Command{
		Use:   "manager",
		Short: "Run the operator",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))
			log.SetLogger(logger)
			klog.SetLogger(logger)
			if strings.TrimSpace(os.Getenv(convex.EnvSiteURL)) != "" {
				settings, err := convex.SettingsFromEnv(brokerEnv)
				if err != nil {
					return err
				}
				options.Leases.Broker = convex.New(settings, nil)
			}
			options.Leases.BrokerNamespaces = leasestore.ParseNamespaces(brokerNamespaces)
			cluster, err := config.GetConfig()
			if err != nil {
				return err
			}
			program, err := os.Executable()
			if err != nil {
				return err
			}
			options.VetCommand = slices.Concat([]string{program}, strings.Fields(cmd.CommandPath())[1:], []string{"vet"})
			return Run(cmd.Context(), cluster, options)
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use: "vet", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return vetting.Try(cmd.InOrStdin(), vetting.MaxCPU) },
	})
	flags := cmd.Flags()
	flags.StringVar(&options.Namespace, "namespace", "clawqa-system", "the namespace that the manager runs in")
	flags.StringVar(&options.WatchNamespace, "watch-namespace", "", "the one namespace to run suites in (default all)")
	flags.StringVar(&options.Images.Harness, "harness-image", "", "clawqa's own image, for the runner and the provider")
	flags.StringVar(&options.Images.Gateway, "gateway-image", openclaw.DefaultImage, "the Gateway image of suites that name none")
	flags.StringVar(&options.Images.Browser, "browser-image", "", "the Chromium image, for scenarios that need a browser")
	flags.StringVar(&options.Images.Servers, "servers-image", "", "the image with Node and the mock servers' npm packages, for lanes that need one")
	flags.StringVar(&options.Images.Plugins, "plugins-image", "", "the image with OpenClaw's channel plugins, for suites that name none")
	flags.StringSliceVar(&options.PullSecrets, "image-pull-secret", nil, "the name of a pull Secret that every lab tries, in its own namespace (repeatable)")
	flags.IntVar(&options.MaxLabs, "max-labs", 64, "the most labs at once, shared fairly between all runs; 0 means any number")
	flags.DurationVar(&options.Limits.Start, "start-deadline", 5*time.Minute, "how long a lab's pod may be refused or unable to start, as when its image cannot be pulled")
	flags.DurationVar(&options.Limits.Silence, "silence-deadline", 2*time.Minute, "how long a lab's runner may fail to answer")
	flags.DurationVar(&options.Limits.Stage, "teardown-deadline", 90*time.Second, "how long each wait of a lab's teardown may take")
	flags.DurationVar(&options.Limits.Quarantine, "quarantine-retention", 24*time.Hour, "how long a lab stays for a late proof of its stop; its credential's quarantine has no limit")
	flags.DurationVar(&options.Leases.Heartbeat, "heartbeat-interval", 10*time.Second, "the time between two heartbeats of a lease")
	flags.DurationVar(&options.Leases.Fence, "fence-deadline", 5*time.Minute, "how long a lab with a lease goes on without a heartbeat; it must outlast a roll-out of the manager")
	flags.DurationVar(&options.Leases.Acquire, "acquire-timeout", 90*time.Second, "how long a lab waits for a pool that has no entry for it")
	flags.StringVar(&brokerNamespaces, "convex-namespaces", "", "the namespaces that may lease from the Convex broker, separated by commas, or * (default none)")
	flags.BoolVar(&options.LeaderElection, "leader-elect", true, "act only while holding the leader lease")
	flags.StringVar(&options.ProbeAddress, "health-probe-bind-address", ":8081", "where to serve /healthz and /readyz")
	flags.StringVar(&options.MetricsAddress, "metrics-bind-address", ":8080", "where to serve /metrics; 0 turns it off")
	cobra.CheckErr(cmd.MarkFlagRequired("harness-image"))
	return cmd
}

// brokerEnv makes ci the default role, since the manager needs none of a maintainer's rights.
func brokerEnv(name string) string {
	if name == "CI" {
		return "true"
	}
	return os.Getenv(name)
}
