//go:build gateway && full

package discord_test

import (
	"testing"

	"github.com/clawqa/clawqa/internal/testing/gatewaytest"
	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/transport"
	crabline "github.com/clawqa/clawqa/qa/transport/crabline/server"
)

func TestWithTheRealPluginAndCrabline(t *testing.T) {
	install := labtest.Install(t, "")
	accounts := livetest.Credential("discord")
	lane, err := transport.Lookup("crabline", "discord")
	if err != nil {
		t.Fatal(err)
	}
	discord, err := crabline.Start(t.Context(), crabline.Spec{Package: lane.Server.Packages[0], Starter: "startDiscordServer", Params: map[string]any{
		"applicationId": accounts.Get("sutApplicationId"), "botToken": accounts.Get("sutBotToken"),
		"driverBotUserId": "100000000000000001", "driverBotToken": accounts.Get("driverBotToken"),
		"fixtureGuildId": accounts.Get("guildId"), "fixtureChannelId": accounts.Get("channelId"),
	}}, transport.ServerOptions{Packages: install.Packages(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = discord.Close() })
	gatewaytest.Check(t, gatewaytest.LabOptions(accounts, discord.URL.String()))
}
