package cli

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestEachScenarioFileGetsAValidKeyOfItsOwn(t *testing.T) {
	long, seen := strings.Repeat("deep/", 50), map[string]bool{}
	for _, file := range []string{"私聊.yaml", "群聊.yaml", "a b.yml", "a+b.yml", "a-b.yml", "..a.yaml", long + "a.yaml", long + "b.yaml"} {
		key := keyOf(file)
		if problems := validation.IsConfigMapKey(key); len(problems) > 0 || seen[key] {
			t.Errorf("%s has the key %s: %v", file, key, problems)
		}
		seen[key] = true
	}
	if key := keyOf("chat/dm.yml"); key != "chat__dm.yml" {
		t.Errorf("an ordinary file has the key %s", key)
	}
}
