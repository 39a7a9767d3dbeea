package gateway

import "testing"

func TestAPluginsDefaultsYieldToPatches(t *testing.T) {
	const id = "active-memory"
	off := object{"plugins": object{"entries": object{id: object{"config": object{"mode": "off"}}}}}
	for _, test := range []struct {
		plugins []string
		user    object
		want    any
	}{{nil, nil, nil}, {[]string{id}, nil, "always"}, {[]string{id}, off, "off"}} {
		g := &Gateway{}
		g.options.Layers.Setup.Plugins, g.options.Layers.User = test.plugins, test.user
		if got := objectAt(g.config(1), "plugins", "entries", id, "config")["mode"]; got != test.want {
			t.Errorf("with plugins %v and patch %v the mode is %v, want %v", test.plugins, test.user, got, test.want)
		}
	}
}
