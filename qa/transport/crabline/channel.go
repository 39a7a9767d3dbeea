// Package crabline is the driver on which OpenClaw's own channel plugins talk to Crabline's local provider servers.
// Each channel is one file that calls register, and one description in qa/lanes.
package crabline

import (
	"context"
	"hash/fnv"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"io/fs"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

// Driver is the value of spec.transport.driver.
const Driver = "crabline"

// object is a JSON object.
type object = map[string]any

// channel holds everything that differs between Crabline's servers.
type channel struct {
	// id is the Gateway's id for the channel.
	id string
	// lacks comes from the channel's description in qa/lanes.
	lacks catalog.Gaps
	// realIDs comes from there too, and may be nil.
	realIDs *regexp.Regexp
	// plugins is transport.Code.Plugins.
	plugins fs.FS
	server  server.Spec
	// user makes up the channel's id for a scenario's sender.
	user func(label string) string
	// mentionsInText is true if the server cannot mark a mention, so that the Gateway must find it by a pattern.
	mentionsInText bool
	// connectsLate is true if the plugin reports no connection before its first message.
	connectsLate bool
	// connectsSince, unless empty, is the first release whose plugin reports a connection at all.
	connectsSince string
	// prepare, unless nil, runs before the Gateway starts, and may add to the adapter's env.
	prepare func(ctx context.Context, a *adapter) error
	// config returns the Gateway's channels.<id>.
	config func(a *adapter) object
	// send says something through the server's admin ingress.
	send func(ctx context.Context, a *adapter, message remote.Outgoing) (remote.Sent, error)
	// observe reports what the bot said in an event, and which messages it shows the Gateway to have taken.
	observe func(a *adapter, event event)
}

func register(known channel) {
	transport.Implement(Driver, known.id, func(described transport.Factory) transport.Code {
		c := known
		c.lacks, c.realIDs, c.server.Package = described.Lacks, described.RealIDs, described.Server.Packages[0]
		return transport.Code{
			Plugins: c.plugins,
			New: func(ctx context.Context, options transport.Options) (transport.Adapter, error) {
				return start(ctx, c, options)
			},
			StartServer: func(ctx context.Context, options transport.ServerOptions) (transport.Service, error) {
				started, err := server.Start(ctx, c.server, options)
				if err != nil {
					return nil, err
				}
				return started, nil
			},
		}
	})
}

// realOr returns a label that is one of the channel's own ids and starts as it must, and otherwise the id made for it.
func (c channel) realOr(label, starts, made string) string {
	if c.realIDs != nil && c.realIDs.MatchString(label) && strings.Contains(starts, label[:1]) {
		return label
	}
	return made
}

// sender returns the channel's id for a scenario's sender.
func (c channel) sender(label string) string { return c.realOr(label, "123456789UW", c.user(label)) }

// digits returns nine digits for a label, the same in every lab.
func digits(label string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(label)) // A hash never fails.
	return strconv.Itoa(100_000_000 + int(hash.Sum32()%900_000_000))
}

// with returns the keys of both objects.
func with(base, more object) object {
	maps.Copy(base, more)
	return base
}
