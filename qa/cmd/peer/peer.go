// Package peer has the flags that the servers in a lab's pods share.
package peer

import (
	"crypto/tls"
	"net"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/qa/labapi"
)

// Flags say where one of a lab's pods listens, and with which keys.
type Flags struct {
	address, identityFile string
}

// Bind adds the flags to a command.
func (f *Flags) Bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "listen", ":8443", "address to listen on")
	cmd.Flags().StringVar(&f.identityFile, "identity", "/lab/identity/identity.json", "file with the pod's key and its peers'")
}

// ListenFor admits one party of this lab and nobody else.
func (f *Flags) ListenFor(caller labapi.Role) (net.Listener, error) {
	identity, err := labapi.LoadIdentity(f.identityFile)
	if err != nil {
		return nil, err
	}
	pinned, err := identity.TLS(caller)
	if err != nil {
		return nil, err
	}
	return tls.Listen("tcp", f.address, pinned)
}
