//go:build gateway && conformance

package conformance

import (
	"bytes"
	"testing"

	"github.com/clawqa/clawqa/qa/cli"
)

func TestEveryFileForTheLaterCatalogsScriptsPasses(t *testing.T) {
	root := cli.Root()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs([]string{"run", "--local", "--concurrency=2", "--output-dir", t.TempDir(), "testdata/later"})
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}
