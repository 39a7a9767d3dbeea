package artifact

import (
	"encoding/json"
	"path"

	"github.com/clawqa/clawqa/qa/verdict"
)

// ResultFile is the name of an attempt's result among its evidence.
const ResultFile = "result.json"

// OfAttempt returns an attempt's result as a file in dir, and apart from that the attempt's own files.
func OfAttempt(dir string, result verdict.Result) (record, evidence Files, err error) {
	name, evidence := path.Join(dir, ResultFile), Files{}
	for file, data := range result.Files {
		evidence[path.Join(dir, path.Join("/", file))] = data
	}
	delete(evidence, name)
	result.Files = nil
	data, err := json.MarshalIndent(result, "", "  ")
	return Files{name: data}, evidence, err
}
