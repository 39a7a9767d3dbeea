package probe

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// Config observes what the Gateway makes of the config as it was written, and of the user's plugins.
func (p *Probe) Config(ctx context.Context) error {
	problems, err := p.Gateway.ValidateOwn(ctx)
	if err != nil {
		return err
	}
	config := p.config()
	var refused, retired, migrated, evidence []string
	for _, problem := range problems {
		path := config.Survey.Shorten(problem.Path)
		switch evidence = append(evidence, problem.Path+": "+problem.Message); {
		case problem.Migrated:
			migrated = append(migrated, path)
		case problem.MayBeMigrated:
			retired = append(retired, path)
		default:
			refused = append(refused, path)
		}
	}
	said := strings.Join(evidence, "\n")
	p.add(
		observe(v1alpha1.AreaConfig, "the settings that the Gateway refuses").has(refused).at(v1alpha1.StakeBreaksIfAdded).expecting(refused == nil, "none").shownBy(said),
		observe(v1alpha1.AreaConfig, "the settings that the Gateway does not know").has(retired).shownBy(said),
		observe(v1alpha1.AreaConfig, "the settings that the Gateway migrates").has(migrated).shownBy(said),
		observe(v1alpha1.AreaConfig, "the config").is(digest(config.Text())).shownBy(config.Text()),
	)

	asks, err := p.Gateway.AsksForSecret(ctx)
	if err != nil {
		return err
	}
	start := observe(v1alpha1.AreaCost, "the time that the Gateway takes to start").matters(true)
	if took := p.Gateway.StartTook(); took > 0 {
		start = start.measures(v1alpha1.Amount{Count: int64(took.Seconds()), Unit: "s", Noise: 20, LimitPercent: 100})
	}
	p.add(start, observe(v1alpha1.AreaGuards, "a call to the Gateway's port with no secret").isEither(asks, "is refused", "is let in").matters(asks))

	// Some plugins load with the first turn.
	if _, err := p.send(ctx, to(config.Agent)); err != nil {
		return err
	}
	loaded, err := p.Client.LoadedPlugins(ctx)
	if err != nil {
		return err
	}
	p.add(observe(v1alpha1.AreaAbilities, "your plugins").has(slices.DeleteFunc(loaded, func(id string) bool { return !config.NamesPlugin(id) })).matters(true))
	if len(config.Plugins) == 0 {
		return nil
	}
	facts, err := p.Gateway.InspectOwnPlugins(ctx)
	for _, id := range slices.Sorted(maps.Keys(facts.Loads)) {
		once := facts.Loads[id] == 1
		p.add(observe(v1alpha1.AreaAbilities, "the module of plugin %s", id).isEither(once, "is loaded once", "is loaded again, so its parts share no state").matters(once))
	}
	clean := facts.Leftovers == 0
	p.add(observe(v1alpha1.AreaAbilities, "the hooks and commands of your plugins").has(facts.Registered).matters(true),
		observe(v1alpha1.AreaCost, "a command that loads your plugins").isEither(clean, "leaves no copy on disk", "leaves copies on disk").matters(clean))
	return err
}
