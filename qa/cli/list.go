package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing/fstest"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/mybot"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	var selector catalog.Selector
	var output format
	var files string
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the built-in scenarios, or those in files and directories",
		Long:  "List prints every scenario, or those that the flags select. The flags work as a QASuite's spec.select does.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			pack, err := generatedPack(cmd, files != "")
			if err != nil {
				return err
			}
			if len(pack.IDs) > 0 && len(paths) == 0 && reflect.ValueOf(selector).IsZero() {
				selector.Packs = []string{mybot.Name}
			}
			scenarios, err := listedScenarios(paths, selector, pack)
			if err != nil {
				return err
			}
			if files != "" {
				return writeScenarios(cmd.OutOrStdout(), files, scenarios)
			}
			if output == formatJSON {
				blocks := make([]json.RawMessage, len(scenarios))
				for i, scenario := range scenarios {
					blocks[i] = scenario.Block
				}
				return printJSON(cmd.OutOrStdout(), blocks)
			}
			return report.List(cmd.OutOrStdout(), scenarios)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&selector.IDs, "scenario", nil, "list this id or glob (repeatable, like all the flags below)")
	flags.StringArrayVar(&selector.Packs, "pack", nil, "list this pack")
	flags.StringArrayVar(&selector.Exclude, "exclude", nil, "leave out this id or glob")
	flags.StringArrayVar(&selector.Themes, "theme", nil, "keep only this theme")
	flags.StringArrayVar(&selector.Categories, "category", nil, "keep only this category")
	flags.StringArrayVar(&selector.Capabilities, "capability", nil, "keep only this capability")
	flags.StringArrayVar(&selector.Lanes, "lane", nil, "keep only this lane")
	flags.StringArrayVar(&selector.Risks, "risk", nil, "keep only this risk")
	flags.VarP(&output, "output", "o", "with json, print each scenario's whole metadata")
	flags.String(configFlag, "", "list the pack my-bot for this openclaw.json `FILE`")
	flags.String(baselinePrefix+configFlag, "", "and for the `FILE` that it is compared with")
	flags.StringVar(&files, "write", "", "write the scenarios into this `DIR`, as files to edit, and list those")
	flags.SortFlags = false
	return cmd
}

func listedScenarios(paths []string, selector catalog.Selector, pack mybot.Pack) (scenarios []*catalog.Scenario, err error) {
	source := prepare.WithPack([]catalog.Source{catalog.Builtin()}, pack)[0]
	source.Builtin = false // A listing shows all of it, not just the baseline pack.
	if len(paths) > 0 {
		if source, err = catalog.ReadPaths(paths...); err != nil {
			return nil, err
		}
	}
	loaded, err := catalog.Load(source)
	if err != nil {
		return nil, err
	}
	return loaded.Match(selector)
}

// generatedPack returns the pack my-bot for the configs that the flags name. It is empty if they name none.
func generatedPack(cmd *cobra.Command, realIDs bool) (mybot.Pack, error) {
	m := manifest{suite: defaultSuite()}
	spec := &m.suite.Spec
	if err := m.applyOwnFlags(cmd); err != nil || spec.Gateway.ConfigFrom == nil {
		return mybot.Pack{}, err
	}
	sides, err := prepare.SidesOf(spec, m.read)
	if err != nil {
		return mybot.Pack{}, err
	}
	return sides.Pack(spec, mybot.Options{RealIDs: realIDs, HasLane: prepare.AnyLane}), nil
}

// writeScenarios replaces no file, since the user may have edited it.
func writeScenarios(out io.Writer, dir string, scenarios []*catalog.Scenario) error {
	files := fstest.MapFS{}
	for _, scenario := range scenarios {
		files[url.PathEscape(scenario.ID)+".yaml"] = &fstest.MapFile{Data: []byte(scenario.Text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(out, text.Line(filepath.Join(dir, name)))
	}
	return nil
}
