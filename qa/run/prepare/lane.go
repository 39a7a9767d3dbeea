package prepare

import (
	"fmt"
	"maps"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/lanes"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// Lane is a provider and a transport, as their registries describe them.
type Lane struct {
	catalog.Capabilities
	Provider  provider.Provider
	Transport transport.Factory
}

// LaneOf looks up the lane that the settings name.
func LaneOf(settings v1alpha1.LabSettings) (Lane, error) {
	model, err := provider.Open(settings.Provider)
	if err != nil {
		return Lane{}, err
	}
	channel, err := transport.Open(settings.Transport)
	if err != nil {
		return Lane{}, err
	}
	if settings.Transport.Endpoint != "" && !channel.Live {
		return Lane{}, fmt.Errorf("spec.transport.endpoint is for a live driver, and %s has a server of its own", channel.Driver)
	}
	return Lane{
		Capabilities: lanes.Offer(model, channel),
		Provider:     model,
		Transport:    channel,
	}, nil
}

func (l *Lane) fitToUsersConfig(channels []string) {
	if l.Driver == transport.DefaultDriver {
		l.Mapped = channels
	}
	lacks := catalog.Gaps{catalog.DefaultConfig: "the Gateway has your config, which the pack my-bot tests"}
	maps.Copy(lacks, l.Lacks)
	l.Lacks = lacks
}

// Concurrency returns how many labs may run at once: those wanted, unless they would see each other on the channel.
func (l Lane) Concurrency(wanted int) int {
	if l.Transport.Isolated {
		return wanted
	}
	return 1
}

// TouchesLiveService says whether repeating an attempt could repeat its effects outside the lab.
func (l Lane) TouchesLiveService() bool {
	return l.Provider.Capabilities().Upstream || l.Transport.Live
}

// Report returns a report that describes the lane and has no scenarios yet.
func (l Lane) Report() report.Run {
	return report.Run{Lane: l.Capabilities, AlternateModel: l.Provider.Models().Alternate, LocalModel: !l.Provider.Capabilities().Public}
}
