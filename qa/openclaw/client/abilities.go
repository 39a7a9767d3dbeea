package client

import (
	"context"
	"slices"
)

// Tool is one that the Gateway has, whether or not an agent may call it.
type Tool struct {
	Name, Group string
	// Plugin is empty for one of the Gateway's own.
	Plugin string
}

// ToolCatalog returns all tools that an agent could be given.
func (c *Client) ToolCatalog(ctx context.Context, agent string) (tools []Tool, err error) {
	var catalog struct {
		Groups []struct {
			ID, PluginID string
			Tools        []struct{ ID string }
		}
	}
	err = c.AskByName(ctx, "tools.catalog", object{"agentId": agent, "includePlugins": true}, &catalog, "groups.*.tools.*.id")
	for _, group := range catalog.Groups {
		for _, tool := range group.Tools {
			tools = append(tools, Tool{Name: tool.ID, Group: group.ID, Plugin: group.PluginID})
		}
	}
	return tools, err
}

// PluginTools returns the names of the tools that those plugins give an agent.
func (c *Client) PluginTools(ctx context.Context, agent string, plugins []string) ([]string, error) {
	tools, err := c.ToolCatalog(ctx, agent)
	names := []string{}
	for _, tool := range tools {
		if slices.Contains(plugins, tool.Plugin) {
			names = append(names, tool.Name)
		}
	}
	return names, err
}

// AgentModels returns the model that an agent asks first, and those that it falls back on. An unknown agent has none.
func (c *Client) AgentModels(ctx context.Context, agent string) (primary string, fallbacks []string, err error) {
	var list struct {
		Agents []struct {
			ID    string
			Model struct {
				Primary   string
				Fallbacks []string
			}
		}
	}
	err = c.AskByName(ctx, "agents.list", object{}, &list, "agents.*.id")
	for _, listed := range list.Agents {
		if listed.ID == agent {
			return listed.Model.Primary, listed.Model.Fallbacks, err
		}
	}
	return "", nil, err
}

// LoadedPlugins returns the ids of the plugins that the Gateway runs.
func (c *Client) LoadedPlugins(ctx context.Context) ([]string, error) {
	var health struct{ Plugins struct{ Loaded []string } }
	err := c.AskByName(ctx, "health", object{}, &health, "plugins.loaded")
	return health.Plugins.Loaded, err
}

// DenyApprovals denies each request that waits for a person's approval, and returns how many there were.
func (c *Client) DenyApprovals(ctx context.Context) (count int, err error) {
	for _, kind := range []string{"exec", "plugin"} {
		var pending []struct{ ID string }
		if err := c.AskByName(ctx, kind+".approval.list", object{}, &pending); err != nil {
			return count, err
		}
		for _, request := range pending {
			if err := c.AskByName(ctx, kind+".approval.resolve", object{"id": request.ID, "decision": "deny"}, nil); err != nil {
				return count, err
			}
			count++
		}
	}
	return count, nil
}
