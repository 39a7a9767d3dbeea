package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func init() { register(newListCommand) }

func newListCommand() *cobra.Command {
	var selector catalog.Selector
	var output format
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the built-in scenarios, or those in files and directories",
		Long:  "List prints every scenario, or those that the flags select. The flags work as a QASuite's spec.select does.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			scenarios, err := listedScenarios(paths, selector)
			if err != nil {
				return err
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
	flags.SortFlags = false
	return cmd
}

func listedScenarios(paths []string, selector catalog.Selector) (scenarios []*catalog.Scenario, err error) {
	source := catalog.Builtin()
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
