package client

import (
	"fmt"
	"net/http"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

// CheckProbe returns nil if the Gateway's answer to a probe is the wanted one. The error quotes the body as it is.
func CheckProbe(probe openclaw.Probe, status int, body []byte) error {
	var fields object
	if status == http.StatusOK {
		if err := rpc.Decode(probe.Path, body, &fields, probe.Field); err != nil {
			return err
		}
	}
	if fields[probe.Field] != probe.Want {
		return fmt.Errorf("%s answered %d: %s", probe.Path, status, body)
	}
	return nil
}
