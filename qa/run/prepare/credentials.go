package prepare

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential"
)

// CredentialKind returns the kind of credential that labs with these settings lease, or "" if they lease none.
func CredentialKind(settings v1alpha1.LabSettings) (string, error) {
	lane, err := LaneOf(settings)
	if err != nil {
		return "", err
	}
	needed, given := lane.Transport.CredentialKind, settings.Credentials
	switch {
	case given == nil && needed == "":
		return "", nil
	case given == nil:
		return "", fmt.Errorf("transport %s on channel %s needs a %s account: set spec.credentials.source to secret, pool or convex", lane.Driver, lane.Channel, needed)
	case given.Kind != "" && needed != "" && given.Kind != needed:
		return "", fmt.Errorf("spec.credentials.kind is %s, and transport %s on channel %s needs %s", given.Kind, lane.Driver, lane.Channel, needed)
	}
	kind, err := credential.Lookup(cmp.Or(given.Kind, needed))
	if err != nil {
		return "", errors.New("spec.credentials.kind must be set, since the transport " + lane.Driver + " has no kind of its own")
	}
	return kind.Name, nil
}
