package whatsapp

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

//go:embed driver.mjs
var driverProgram []byte

//go:embed node
var nodeFiles embed.FS

// observation is a message that the published driver has seen.
type observation struct {
	Kind           string `json:"kind"`
	Text           string `json:"text"`
	MessageID      string `json:"messageId"`
	FromJID        string `json:"fromJid"`
	FromPhone      string `json:"fromPhoneE164"`
	ParticipantJID string `json:"participantJid"`
	MediaType      string `json:"mediaType"`
	MediaFileName  string `json:"mediaFileName"`
	Poll           *struct {
		Question string   `json:"question"`
		Options  []string `json:"options"`
	} `json:"poll"`
	Quoted struct {
		MessageID string `json:"messageId"`
	} `json:"quoted"`
	Reaction struct {
		Emoji     string `json:"emoji"`
		MessageID string `json:"messageId"`
	} `json:"reaction"`
}

// buffer is an argument that driver.mjs turns into a Buffer.
type buffer struct {
	Base64 string `json:"base64"`
}

// launchDriver starts driver.mjs, with a home of its own and no log, which would hold addresses.
func launchDriver(ctx context.Context, companion transport.Companion, serverEnv map[string]string) (io.ReadWriteCloser, error) {
	dir := companion.Dir()
	preload, err := nodeFiles.ReadFile("node/" + offlinePreload)
	if err != nil {
		return nil, err
	}
	for name, text := range map[string][]byte{"driver.mjs": driverProgram, "preload.mjs": preload} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return nil, err
		}
	}
	env := map[string]string{"HOME": dir, openclaw.StateDirEnv: filepath.Join(dir, "state"), openclaw.LogLevelEnv: "silent"}
	maps.Copy(env, serverEnv)
	env["CLAWQA_LAUNCHER"], env["CLAWQA_PLUGIN"] = openclaw.Launcher, filepath.Join(openclaw.PluginsDir, Channel)
	return companion.Start(ctx, []string{"node", "--import=./preload.mjs", "driver.mjs"}, env)
}

// attach makes a process the adapter's driver, whose end is a fault from now on.
func (a *adapter) attach(conn io.ReadWriteCloser) {
	a.driver = remote.Attach(conn, func(line []byte) error {
		var event struct {
			Observed *observation `json:"observed"`
			Closed   string       `json:"closed"`
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		if event.Observed == nil {
			return errors.New(event.Closed)
		}
		a.observe(*event.Observed)
		return nil
	})
	a.stopWatching = context.AfterFunc(a.driver.Connected, func() { a.Fail(context.Cause(a.driver.Connected)) })
}
