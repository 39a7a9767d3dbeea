package spelling

import "testing"

func TestClosest(t *testing.T) {
	names := []string{"assert", "set", "saveAs", "timeoutMs", "sinceIndex", "waitForOutbound", "waitForNoOutbound"}
	for word, want := range map[string]string{
		"asert": "assert", "assret": "assert", "save_as": "saveAs", "TIMEOUTMS": "timeoutMs", "timeout": "timeoutMs",
		"since": "sinceIndex", "waitForOutbond": "waitForOutbound", "waitForNoOutbond": "waitForNoOutbound",
		"id": "", "description": "", "": "",
	} {
		if got := Closest(word, names); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
