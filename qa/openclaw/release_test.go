package openclaw

import (
	"encoding/json"
	"testing"
)

func TestAVersionIsTooOldKnownOrNewer(t *testing.T) {
	for version, want := range map[string]string{
		"2026.4.23": "old", "2026.5.27": "old", "2025.12.30": "old", "2026.5.28": "known", "2026.6.35": "known", "2026.7.1-2": "known",
		"2026.9.6": "known", "1.2.3": "known", "2026.9.7": "newer", "2026.10.1": "newer", "2027.1.1-beta.1": "newer",
	} {
		got := "known"
		if CheckSupported(version) != nil {
			got = "old"
		} else if Unknown(version) != "" {
			got = "newer"
		}
		if got != want {
			t.Errorf("%s is %s, want %s", version, got, want)
		}
	}
}

func TestAPluginHasTheVersionThatTheGatewaysUsersGet(t *testing.T) {
	for _, test := range [][3]string{
		{"2026.9.6", "", "2026.9.6"}, {"2026.7.1-2", "", "2026.7.1"}, {"2026.10.1-beta.1", "", "2026.10.1-beta.1"},
		{"2026.9.6", "2026.9.5", "2026.9.5"}, {"2026.6.11", "2026.9.5", "2026.6.11"},
	} {
		if got := PluginVersion(test[0], test[1]); got != test[2] {
			t.Errorf("%v: got %s", test, got)
		}
	}
}

func TestFitRewritesAConfigForAnOlderReleaseAlone(t *testing.T) {
	const newest = `{"agents":{"defaults":{"mediaModels":{"image":"m"}},"entries":{"qa":{"name":"n"}}},` +
		`"models":{"providers":{"p":{"models":[{"compat":{},"id":"m"}]}}},"telemetry":{"enabled":false}}`
	for version, want := range map[string]string{
		"2026.8.1": newest, "2027.1.1": newest,
		"2026.7.35": `{"agents":{"defaults":{"imageGenerationModel":"m"},"list":[{"id":"qa","name":"n"}]},"models":{"providers":{"p":{"models":[{"id":"m"}]}}}}`,
	} {
		var config object
		if err := json.Unmarshal([]byte(newest), &config); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(ProfileOf(version).Fit(config)); string(got) != want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}
