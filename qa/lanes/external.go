package lanes

import (
	"errors"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

func init() { transport.RegisterOpen("external", describeExternal) }

// describeExternal takes the suite's word for what the manager cannot look up. The lab checks it against the image.
func describeExternal(settings v1alpha1.Transport) (transport.Factory, error) {
	stated := settings.Adapter
	if stated == nil || stated.Image == "" || settings.Channel == "" {
		return transport.Factory{}, errors.New("transport driver external needs channel and adapter.image")
	}
	return transport.Factory{
		Driver: settings.Driver, Channel: settings.Channel, DefaultPack: contractPack,
		Live: stated.CredentialKind != "", Isolated: stated.Isolated, CredentialKind: stated.CredentialKind,
		Published: []stage.Plugin{{ID: settings.Channel}},
		Companion: &transport.CompanionSpec{Image: stated.Image, Dir: "/adapter"},
	}, nil
}
