package catalog

import "github.com/clawqa/clawqa/qa/scenario/builtin"

// Builtin returns the scenarios that are embedded in the binary.
func Builtin() Source {
	files, err := ReadTree(builtin.FS)
	if err != nil {
		panic("embedded scenarios: " + err.Error())
	}
	return Source{Name: "builtin", Files: files, Builtin: true}
}
