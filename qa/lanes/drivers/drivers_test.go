package drivers

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/clawqa/clawqa/qa/transport"
)

func TestEveryDescriptionHasTheCodeAndFilesThatItNames(t *testing.T) {
	for _, described := range transport.All() {
		t.Run(described.Driver+"/"+described.Channel, func(t *testing.T) {
			factory, err := transport.Lookup(described.Driver, described.Channel)
			if err != nil || factory.New == nil || (factory.Server == nil) != (factory.StartServer == nil) {
				t.Fatalf("got %+v and %v", factory, err)
			}
			var embedded []string
			if factory.Plugins != nil {
				embedded, _ = fs.Glob(factory.Plugins, "*")
			}
			if !slices.Equal(embedded, factory.Embedded) {
				t.Fatalf("the driver embeds %q, and its description says %q", embedded, factory.Embedded)
			}
			for _, preload := range factory.Preloads {
				if _, err := fs.Stat(factory.Plugins, preload); err != nil {
					t.Error(err)
				}
			}
		})
	}
}
