package catalog

import "github.com/clawqa/clawqa/qa/scenario/builtin"

// BuiltinName begins the Source of each built-in scenario.
const BuiltinName = "builtin"

// Builtin returns the scenarios that are embedded in the binary.
func Builtin() Source {
	files, err := ReadTree(builtin.FS)
	if err != nil {
		panic("embedded scenarios: " + err.Error())
	}
	return Source{Name: BuiltinName, Files: files, Builtin: true}
}
