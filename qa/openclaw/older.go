package openclaw

import "regexp"

// olderReleases says how the releases before a version differ from the profile so far. The newest comes first.
var olderReleases = []struct {
	before string
	change func(*Profile)
}{
	{"2026.9.6", func(p *Profile) { p.Storage.Transcript = transcriptIn("event_json") }},
	{"2026.9.5", func(p *Profile) { p.TakesKeysByCommand = true }},
	{"2026.9.3", func(p *Profile) { p.ActiveSessions = nil }},
	{FirstWithDatabase, func(p *Profile) {
		p.Boot = []Probe{p.Ready}
		p.LogsReloads, p.OperatorsAction = true, nil
		// In a room they post no notice of such a turn, and count it as completed.
		p.Log.FailedTurn = regexp.MustCompile(p.Log.FailedTurn.String() + `|Embedded agent failed before reply`)
		p.AllSessions = object{"includeGlobal": true, "includeUnknown": true}
		p.EarlierKeys, p.Renames = append(p.Renames, Rename{"models.pricing", "models.catalogRefresh"}), nil
		p.MissingKeys = []string{
			"telemetry", "models.providers.*.models.*.compat", "channels.defaults.botLoopProtection", "channels.*.joinIntro",
			"plugins.entries.active-memory.config.mode",
		}
		p.RequiredKeys = object{"browser.profiles.openclaw.color": "#336699"}
		p.AgentsInList = true
		p.Storage.SessionsInFiles, p.Storage.PairedSenders = true, Statement{}
	}},
	{"2026.6.5", func(p *Profile) { p.ShrinksAnyList = true }},
	{"2026.6.1", func(p *Profile) { p.Storage.QueuedMessage = Statement{} }},
}

// ProfileOf returns the profile of a version. One that is newer than any known gets the newest.
func ProfileOf(version string) *Profile {
	profile := newest()
	for _, older := range olderReleases {
		if IsBefore(version, older.before) {
			older.change(profile)
		}
	}
	return profile
}

// FirstWithDatabase is the first release that keeps its sessions in SQLite.
const FirstWithDatabase = "2026.8.1"
