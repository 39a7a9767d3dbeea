package cli

import (
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/httpx"
)

// listenFlags say where a mock model that runs on its own listens.
type listenFlags struct {
	host string
	port uint16
}

func (f *listenFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.host, "host", "127.0.0.1", "address to listen on; whoever can reach it can read the journal and change the answers")
	cmd.Flags().Uint16Var(&f.port, "port", 0, "port to listen on (default: any free one)")
}

// serve prints the URL, and answers until the command is interrupted.
func (f *listenFlags) serve(cmd *cobra.Command, handler http.Handler) error {
	address := net.JoinHostPort(strings.Trim(f.host, "[]"), strconv.Itoa(int(f.port)))
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", address)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(cmd.OutOrStdout(), httpx.URL(listener))
	return httpx.Serve(cmd.Context(), listener, handler)
}
