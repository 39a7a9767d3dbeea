package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow"
)

// renderTable returns qa/run/lint/names.json, with one helper to a line.
func renderTable(helpers []flow.Helper) string {
	var rows []string
	for _, helper := range helpers {
		options := helper.Options
		if options == nil {
			original, _ := flow.Lookup(helper.AliasOf)
			options = original.Options
		}
		rows = append(rows, fmt.Sprintf("  %q: %s", helper.Name, compact(options)))
	}
	globals := slices.Sorted(slices.Values(goja.New().GlobalObject().GetOwnPropertyNames()))
	return fmt.Sprintf("{\"globals\": %s,\n\"helpers\": {\n%s\n}}\n", compact(globals), strings.Join(rows, ",\n"))
}

func compact(value any) []byte {
	data, _ := json.Marshal(value) // The values hold only strings and numbers.
	return data
}
