package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// List prints a table of scenarios that is safe for a terminal.
func List(out io.Writer, scenarios []*catalog.Scenario) error {
	rows := []string{"ID\tTHEME\tKIND\tLAB\tRISK\tTITLE"}
	for _, s := range scenarios {
		lab := "shared"
		if needs.Isolated(s) {
			lab = "own"
		}
		cells := []string{s.ID, s.Theme, string(s.Execution.Kind), lab, cmp.Or(s.Risk, s.RiskLevel), s.Title}
		for i, cell := range cells {
			cells[i] = cmp.Or(label(cell), "-")
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}
