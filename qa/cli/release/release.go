// Package release says which release this binary belongs to. `make dist` sets both variables.
package release

var (
	// Version is the release's number, and the tag of its images.
	Version = "0.1.0"
	// Registry is where the release's images are, such as registry.example.com/clawqa. A plain build has none.
	Registry = ""
)
