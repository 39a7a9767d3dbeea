package transport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// DefaultDriver is the driver of a suite that names none.
const DefaultDriver = "qa-channel"

var factories []Factory

// Register adds the description of a transport. Call it from an init function; a second one for a driver and channel panics.
func Register(factory Factory) {
	if slices.ContainsFunc(factories, func(f Factory) bool { return f.Driver == factory.Driver && f.Channel == factory.Channel }) {
		panic(fmt.Sprintf("transport %s is registered twice for channel %s", factory.Driver, factory.Channel))
	}
	factories = append(factories, factory)
}

var openers = map[string]func(v1alpha1.Transport) (Factory, error){}

// RegisterOpen adds a driver whose factory depends on a suite's settings. Call it from an init function.
func RegisterOpen(driver string, open func(v1alpha1.Transport) (Factory, error)) {
	openers[driver] = open
}

var drivers = map[[2]string]func(Factory) Code{}

// Implement gives the code for a transport that is described elsewhere, so that a program can know a transport
// and not link its driver. Call it from an init function. An empty channel stands for all of the driver's.
func Implement(driver, channel string, build func(Factory) Code) {
	drivers[[2]string{driver, channel}] = build
}

// withCode adds the driver's code, if this program has it.
func withCode(factory Factory) (Factory, error) {
	for _, channel := range []string{"", factory.Channel} {
		if build := drivers[[2]string{factory.Driver, channel}]; build != nil {
			factory.Code = build(factory)
		}
	}
	return factory, factory.check()
}

// Open returns the factory that a suite's settings describe.
func Open(settings v1alpha1.Transport) (Factory, error) {
	open := openers[settings.Driver]
	if open == nil {
		return Lookup(settings.Driver, settings.Channel)
	}
	factory, err := open(settings)
	if err != nil {
		return Factory{}, err
	}
	return withCode(factory)
}

// All returns the descriptions, by driver and channel.
func All() []Factory {
	return slices.SortedFunc(slices.Values(factories), func(a, b Factory) int {
		return cmp.Or(strings.Compare(a.Driver, b.Driver), strings.Compare(a.Channel, b.Channel))
	})
}

// Lookup finds a factory. An empty driver means DefaultDriver, and the channel may be empty if the driver has only one.
func Lookup(driver, channel string) (Factory, error) {
	driver = cmp.Or(driver, DefaultDriver)
	names := slices.Collect(maps.Keys(openers))
	var channels []string
	var candidates []Factory
	for _, factory := range factories {
		names = append(names, factory.Driver)
		if factory.Driver != driver {
			continue
		}
		channels = append(channels, factory.Channel)
		if channel == "" || factory.Channel == channel {
			candidates = append(candidates, factory)
		}
	}
	switch {
	case len(candidates) == 1:
		return withCode(candidates[0])
	case len(channels) == 0:
		return Factory{}, fmt.Errorf("unknown transport driver %q: use one of %s", driver, choices(names))
	case channel == "":
		return Factory{}, fmt.Errorf("transport driver %q needs a channel: use one of %s", driver, choices(channels))
	default:
		return Factory{}, fmt.Errorf("transport driver %q has no channel %q: use one of %s", driver, channel, choices(channels))
	}
}

func choices(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// WithRealIDs returns the lane on which a channel's own plugin talks to senders and rooms with their real ids.
func WithRealIDs(channel string) (Factory, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(f Factory) bool { return f.Channel == channel && f.RealIDs != nil }); i >= 0 {
		return all[i], true
	}
	return Factory{}, false
}
