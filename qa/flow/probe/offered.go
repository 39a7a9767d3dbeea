package probe

import (
	"context"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// declared returns the tools of the request with which the turn began.
func (o Outcome) declared() []string {
	request, _ := o.first()
	schemas, _ := request.tools()
	return slices.Collect(maps.Keys(schemas))
}

// offered returns the tools that a turn could call, be it through a search.
func (p *Probe) offered(ctx context.Context, o Outcome) ([]string, error) {
	request, _ := o.first()
	names := o.declared()
	if !wording.DefersTools(names) || o.Session == "" {
		return names, nil
	}
	// The prompt names all but the tools of MCP servers. The Gateway's own list may lack a plugin's, and does not know who has spoken.
	listed, err := p.Client.Tools(ctx, o.Session)
	listed = slices.DeleteFunc(listed, func(name string) bool { return !p.ofServer(name) && !wording.RunsCode(names) })
	all := slices.Concat(slices.DeleteFunc(names, wording.IsToolSearch), wording.DeferredTools(request.Instructions), listed)
	return slices.Compact(slices.Sorted(slices.Values(all))), err
}

// searchedTools is toolsOf for a turn in a chat. The Gateway's list may be older than an MCP server's start, so before
// a server is taken for dead, the model searches for its tools in that chat.
func (p *Probe) searchedTools(ctx context.Context, chat Message, agent string, o Outcome) (offered []string, catalog []client.Tool, err error) {
	offered, catalog, err = p.toolsOf(ctx, agent, o)
	for _, server := range p.config().RunningServers() {
		ofServer := func(tool string) bool { return wording.IsToolOfServer(tool, server) }
		if tool, args := wording.SearchCall(server); err == nil && slices.Contains(o.declared(), tool) && !slices.ContainsFunc(offered, ofServer) {
			var found []result
			search := chat
			found, _, err = p.callAs(ctx, &search, Call{tool, args})
			offered = append(offered, slices.DeleteFunc(wording.FoundTools(found[0].output), func(name string) bool { return !ofServer(name) })...)
		}
	}
	return offered, catalog, err
}

func (p *Probe) ofServer(tool string) bool {
	return slices.ContainsFunc(p.config().Survey.Servers, func(server string) bool { return wording.IsToolOfServer(tool, server) })
}

func (p *Probe) isOwn(tool string, catalog []client.Tool) bool {
	return p.ofServer(tool) || p.Gateway.Own().DeclaresTool(tool) || slices.ContainsFunc(catalog, func(t client.Tool) bool {
		return t.Name == tool && slices.Contains(p.Gateway.Info().OwnPlugins, t.Plugin)
	})
}

// withheld returns the tools that either config denies, and that a turn cannot call.
func (p *Probe) withheld(offered []string, catalog []client.Tool) (names []string) {
	for _, tool := range catalog {
		if userconfig.NamesTool(p.config().Survey.Denied, tool.Name, tool.Group, tool.Plugin) && !slices.Contains(offered, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// limitsOnTools observes the tools that a turn lacks, if the config has limits for some rooms or senders.
func (p *Probe) limitsOnTools(ctx context.Context, o Outcome, n note) error {
	if len(o.Requests) == 0 || !p.config().Survey.LimitsToolsByChat {
		return nil
	}
	offered, catalog, err := p.toolsOf(ctx, openclaw.AgentOf(o.Session), o)
	p.add(n.has(p.withheld(offered, catalog)).matters(true))
	return err
}

func (p *Probe) toolsOf(ctx context.Context, agent string, o Outcome) (offered []string, catalog []client.Tool, err error) {
	if offered, err = p.offered(ctx, o); err == nil {
		catalog, err = p.Client.ToolCatalog(ctx, agent)
	}
	return offered, catalog, err
}

func (p *Probe) offeredTools(ctx context.Context, agent string, o Outcome) error {
	if wording.RunsCode(o.declared()) {
		p.runsCode = append(p.runsCode, agent)
	}
	offered, catalog, err := p.searchedTools(ctx, *to(agent), agent, o)
	var own, bundled []string
	for _, name := range offered {
		if p.isOwn(name, catalog) || slices.Contains(p.config().Survey.Allowed, name) {
			own = append(own, name)
		} else {
			bundled = append(bundled, name)
		}
	}
	p.add(
		observe(v1alpha1.AreaAbilities, "your tools for agent %s", agent).has(own).matters(true),
		observe(v1alpha1.AreaAbilities, "OpenClaw's tools for agent %s", agent).has(bundled).at(v1alpha1.StakeBreaksOnOneRelease),
		observe(v1alpha1.AreaGuards, "the tools withheld from agent %s", agent).has(p.withheld(offered, catalog)).matters(true),
	)
	for _, server := range p.config().RunningServers() {
		tools := slices.DeleteFunc(slices.Clone(offered), func(tool string) bool { return !wording.IsToolOfServer(tool, server) })
		runs, passed := len(tools) > 0, observe(v1alpha1.AreaGuards, "what the filter of %s lets through to agent %s", server, agent).has(tools)
		if p.config().FiltersServer(server) {
			p.add(passed.at(v1alpha1.StakeBreaksIfAdded))
		} else if p.config().Survey.FiltersServers {
			p.add(passed)
		}
		p.add(observe(v1alpha1.AreaAbilities, "the MCP server %s for agent %s", server, agent).
			isEither(runs, "gives tools", "gives no tool").matters(runs).expecting(runs || !p.config().ExpectsServer(server), "gives tools"))
	}
	return err
}
