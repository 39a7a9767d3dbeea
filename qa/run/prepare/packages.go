package prepare

import (
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/transport"
)

// ServerPackages lists what the servers image holds: all that a lane's servers run with Node.
func ServerPackages() (packages []nodepkg.Package) {
	for _, mode := range provider.Modes() {
		model, _ := provider.Lookup(mode) // It is listed.
		packages = append(packages, model.Packages()...)
	}
	for _, factory := range transport.All() {
		if factory.Server != nil {
			packages = append(packages, factory.Server.Packages...)
		}
	}
	return distinct(packages)
}

// PluginPackages lists what the plugins image for a version of OpenClaw holds.
func PluginPackages(version string) (packages []nodepkg.Package) {
	for _, factory := range transport.All() {
		for _, plugin := range factory.Published {
			packages = append(packages, plugin.For(version))
		}
	}
	return distinct(packages)
}

func distinct(packages []nodepkg.Package) []nodepkg.Package {
	slices.SortFunc(packages, func(a, b nodepkg.Package) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(packages)
}
