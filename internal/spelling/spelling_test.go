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

func TestOnlyASlipCounts(t *testing.T) {
	names := []string{"status", "mode", "read", "memory_search", "sessions_send"}
	for word, want := range map[string]string{
		"stauts": "status", "raed": "read", "memorySearch": "memory_search", "memory_serch": "memory_search",
		"status": "", "model": "", "thread": "", "read_mail": "", "sessions_spawn": "",
	} {
		if got := SlipOf(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
