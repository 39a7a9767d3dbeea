package gateway

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// These ports lie below the range from which Linux and macOS give out ephemeral ones.
const (
	firstPort = 20000
	portCount = 10000
	portTries = 100
)

// reservePort finds a TCP port that stays free while the Gateway boots or restarts. The Gateway cannot inherit
// a listener, so labs keep out of each other's way by holding the UDP port of the same number.
func reservePort(ctx context.Context) (port int, reservation net.PacketConn, err error) {
	var config net.ListenConfig
	for range portTries {
		port = firstPort + rand.IntN(portCount)
		address := net.JoinHostPort(loopback, strconv.Itoa(port))
		if reservation, err = config.ListenPacket(ctx, "udp", address); err != nil {
			continue
		}
		var trial net.Listener
		if trial, err = config.Listen(ctx, "tcp", address); err == nil {
			return port, reservation, trial.Close()
		}
		_ = reservation.Close()
	}
	return 0, nil, fmt.Errorf("find a free port for the Gateway: %w", err)
}
