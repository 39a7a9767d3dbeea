package catalog

import (
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/builtin"
)

// BuiltinName begins the Source of each built-in scenario.
const BuiltinName = "builtin"

// IsBuiltin says whether a scenario's Source is that of a built-in one.
func IsBuiltin(source string) bool { return strings.HasPrefix(source, BuiltinName+"/") }

// Builtin returns the scenarios that are embedded in the binary.
func Builtin() Source {
	files, err := ReadTree(builtin.FS)
	if err != nil {
		panic("embedded scenarios: " + err.Error())
	}
	return Source{Name: BuiltinName, Files: files, Builtin: true}
}
