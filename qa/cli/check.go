package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/findbot"
	"github.com/clawqa/clawqa/qa/openclaw"
)

func init() { register(newCheckCommand) }

const (
	imageFlag = "image"
	latestTag = "latest"
)

// check is what the user asked `clawqa check` for.
type check struct {
	runOptions
	cmd              *cobra.Command
	cluster          clusterFlags
	image, container string
	dryRun           bool
}

func newCheckCommand() *cobra.Command {
	c := &check{runOptions: runOptions{manifest: manifest{suite: defaultSuite(), found: true}}}
	c.cmd = &cobra.Command{
		Use:   "check [deploy/NAME|statefulset/NAME|openclawinstance/NAME] [PATH...]",
		Short: "Find out whether an upgrade or a config change breaks your bot; exit 0 only if it does not",
		Long: "Check finds your bot, on this machine or on a cluster, and compares it with what it would be after a change.\n" +
			"It never changes the bot. Each PATH adds scenarios of your own.",
		Example: `  clawqa check                                # the bot on this machine, from its version to the latest
  clawqa check --openclaw ` + openclaw.DefaultVersion + `
  clawqa check --config new.json              # a config change, on the same version
  clawqa check deploy/openclaw -n bot --image ` + openclaw.DefaultImage,
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	flags, spec := c.cmd.Flags(), &c.suite.Spec
	flags.String(openclawFlag, "", "for a bot on this machine, the `VERSION|TAG|DIR` to change to (default latest, or the same if you change its files)")
	flags.StringVar(&c.image, imageFlag, "", "for a bot on a cluster, the `IMAGE` to change to (default as for --openclaw)")
	flags.String(configFlag, "", "the openclaw.json `FILE` to change to")
	flags.String(filesFlag, "", "a `DIR` like the state directory, with the config, workspaces and plugins to change to")
	flags.String(workspaceFlag, "", "the `DIR` to change the default agent's workspace to")
	flags.StringArray(pluginFlag, nil, "a plugin to add or to change to, as a `DIR` (repeatable)")
	flags.String(baselinePrefix+openclawFlag, "", "the `VERSION|DIR` that the bot on this machine runs, if that is not found")
	flags.String(baselinePrefix+configFlag, "", "the config `FILE` that the bot runs, if that is not the one found")
	flags.String(baselinePrefix+workspaceFlag, "", "the `DIR` of its default agent's workspace, if that is not the one found")
	flags.StringArray(baselinePrefix+pluginFlag, nil, "a plugin that it has and that is not found, as a `DIR` (repeatable)")
	flags.StringVar(&c.container, "container", "", "the Gateway's container, if its image does not tell")
	flags.BoolVar(&c.dryRun, "dry-run", false, "print the QASuite, and run nothing")
	flags.Int32Var(&spec.Concurrency, "concurrency", spec.Concurrency, "the most labs at once")
	flags.DurationVar(&spec.Timeout.Duration, "timeout", spec.Timeout.Duration, "the limit of the whole run")
	addRehearsalFlags(c.cmd)
	flags.Lookup(stateFlag).Usage = "for a bot on this machine, also rehearse the upgrade on a copy of its state: a `DIR|ARCHIVE`"
	flags.Lookup(repairFlag).DefValue, flags.Lookup(repairFlag).Usage = "", "Doctor or Never, if your rollout differs from the one found"
	c.bind(c.cmd)
	c.cluster.bind(c.cmd)
	return c.cmd
}

func (c *check) flag(name string) string {
	value, _ := c.cmd.Flags().GetString(name)
	return value
}

// refuse keeps a flag from being silently ignored, which would check another change than the user meant.
func (c *check) refuse(why string, names ...string) error {
	for _, name := range names {
		if c.cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for %s", name, why)
		}
	}
	return nil
}

// changesFiles is true if the user has named a change other than that of the version.
func (c *check) changesFiles() bool {
	return slices.ContainsFunc([]string{filesFlag, configFlag, workspaceFlag, pluginFlag}, c.cmd.Flags().Changed)
}

func (c *check) run(args []string) (err error) {
	onCluster := len(args) > 0 && findbot.IsReference(args[0])
	if !c.dryRun {
		if err := c.begin(c.cmd); err != nil {
			return err
		}
	}
	var bot findbot.Bot
	if onCluster {
		bot, err = c.findOnCluster(args[0])
		args = args[1:]
	} else {
		bot, err = c.findOnMachine()
	}
	if err != nil {
		return err
	}
	spec := &c.suite.Spec
	spec.Gateway.Entrypoint, spec.CompareWith.Gateway.Image, spec.CompareWith.Repair = bot.Entrypoint, bot.Gateway, bot.Repair
	if c.paths = args; len(args) > 0 {
		spec.Sources = []v1alpha1.Source{{Builtin: &v1alpha1.BuiltinSource{}}}
	}
	if err := applyRehearsalFlags(c.cmd, spec.CompareWith); err != nil {
		return err
	}
	if spec.Rehearses() {
		bot.Facts = append(bot.Facts, repairFacts[spec.CompareWith.Repair])
	}
	for _, fact := range bot.Facts {
		c.cmd.PrintErrln(text.Line(fact))
	}
	switch {
	case c.dryRun:
		return c.printSuite(onCluster)
	case onCluster:
		return runOnCluster(c.cmd, c.runOptions, &c.cluster)
	}
	return runLocal(c.cmd, c.runOptions)
}

const filesFlag = "files"

var repairFacts = map[v1alpha1.Repair]string{
	v1alpha1.RepairDoctor: "An upgrade that needs Doctor passes, since `openclaw update` runs it. If you upgrade in another way, give --repair Never.",
	v1alpha1.RepairNever:  "An upgrade that needs Doctor fails, since the rollout runs only the image's own start-up. If yours runs it, give --repair Doctor.",
}

func (c *check) findOnMachine() (findbot.Bot, error) {
	if err := c.refuse("a bot on a cluster: name it, as in deploy/openclaw", imageFlag, "container", "namespace"); err != nil {
		return findbot.Bot{}, err
	}
	machine, err := findbot.OnMachine()
	if err != nil {
		return findbot.Bot{}, err
	}
	if machine.Gateway = cmp.Or(c.flag(baselinePrefix+openclawFlag), machine.Gateway); machine.Gateway == "" {
		return findbot.Bot{}, errors.New("nothing tells which OpenClaw the bot runs: give it with --" + baselinePrefix + openclawFlag)
	}
	today := cmp.Or(c.flag(baselinePrefix+configFlag), machine.ConfigPath)
	baseline, err := machine.Setup(today)
	candidate := baseline
	if dir := c.flag(filesFlag); err == nil && dir != "" {
		candidate, err = machine.SetupFrom(dir, c.flag(configFlag))
	} else if err == nil && c.flag(configFlag) != "" {
		candidate, err = machine.Setup(c.flag(configFlag))
	}
	if err == nil {
		err = c.compare(baseline, candidate, &machine.Bot)
	}
	if err != nil {
		return findbot.Bot{}, err
	}
	c.suite.Spec.Gateway.Image = c.candidate(openclawFlag, machine.Gateway, latestTag)
	return machine.Bot, c.cmd.Flags().Set(openclawFlag, c.suite.Spec.Gateway.Image)
}

func (c *check) findOnCluster(reference string) (findbot.Bot, error) {
	if err := c.refuse("a bot on this machine", openclawFlag, baselinePrefix+openclawFlag, stateFlag, filesFlag); err != nil {
		return findbot.Bot{}, err
	}
	reader, namespace, err := c.cluster.dial("")
	if err != nil {
		return findbot.Bot{}, err
	}
	workload, err := findbot.OnCluster(c.cmd.Context(), reader, namespace, reference, c.container)
	if err != nil {
		return findbot.Bot{}, err
	}
	baseline := workload.Setup
	if file := c.flag(baselinePrefix + configFlag); file != "" {
		baseline.Config, err = findbot.ReadConfig(file)
	} else if baseline.Config == nil {
		err = fmt.Errorf("no volume of %s has a config: give the one that it runs with --%s", reference, baselinePrefix+configFlag)
	}
	candidate := baseline
	if file := c.flag(configFlag); err == nil && file != "" {
		candidate.Config, err = findbot.ReadConfig(file)
	}
	if err != nil {
		return findbot.Bot{}, err
	}
	c.suite.Namespace, c.suite.GenerateName = namespace, "check-"
	c.suite.Spec.Gateway.Image = c.candidate(imageFlag, workload.Gateway, findbot.Repository(workload.Gateway)+":"+latestTag)
	err = c.compare(baseline, candidate, &workload.Bot)
	return workload.Bot, err
}

// candidate returns the Gateway that the flag names, or else today's if only files change.
func (c *check) candidate(flag, today, latest string) string {
	if c.changesFiles() {
		return cmp.Or(c.flag(flag), today)
	}
	return cmp.Or(c.flag(flag), latest)
}

// printSuite names the Secrets that a run would make, and prints none of their content.
func (c *check) printSuite(onCluster bool) error {
	suite := c.suite.DeepCopy()
	suite.Name, suite.GenerateName = "check", ""
	if !onCluster {
		c.cmd.PrintErrln("On this machine, an image is a version or a directory of the npm package.")
	}
	data, err := yaml.Marshal(suite)
	if err == nil {
		_, err = c.cmd.OutOrStdout().Write(data)
	}
	return err
}
