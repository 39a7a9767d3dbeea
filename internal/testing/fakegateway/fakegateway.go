// Package fakegateway stands in for Node and OpenClaw in unit tests. A test binary that links it is a Gateway
// when it is run under the name node.
//
// The config's key "fake" picks a way to fail at boot, and a file named hold in its directory delays the boot.
// The RPC method fake.do {print, exit, farewell, ignoreTerm} picks a way to behave later.
package fakegateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Version is what the fake install claims to be.
const Version = "1.2.3"

type object = map[string]any

func init() {
	if filepath.Base(os.Args[0]) == "node" {
		fmt.Println(serve())
		os.Exit(1)
	}
}

// Install returns an install directory, and the path of the node that runs it.
func Install(t testing.TB) (dir, node string) {
	t.Helper()
	dir, node = t.TempDir(), filepath.Join(t.TempDir(), "node")
	self, err := os.Executable()
	if err := errors.Join(err,
		os.Symlink(self, node),
		os.WriteFile(filepath.Join(dir, "openclaw.mjs"), nil, 0o600),
		os.WriteFile(filepath.Join(dir, "package.json"), fmt.Appendf(nil, `{"version":%q}`, Version), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return dir, node
}

func serve() error {
	var config struct {
		Fake    string
		Gateway struct{ Port int }
	}
	data, err := os.ReadFile(os.Getenv("OPENCLAW_CONFIG_PATH"))
	if err := errors.Join(err, json.Unmarshal(data, &config)); err != nil {
		return err
	}
	if slices.Contains(os.Args, "repair") {
		repair(config.Fake)
	}
	fmt.Println("booting with", os.Getenv("OPENCLAW_GATEWAY_TOKEN"))
	switch config.Fake {
	case "reject":
		fmt.Fprintln(os.Stderr, "Unrecognized key: fake")
		os.Exit(78)
	case "starve", "starve-once":
		if first := os.Mkdir("starved", 0o700) == nil; first || config.Fake == "starve" {
			fmt.Println("maintenance_required: state lease heartbeat did not become ready")
			os.Exit(78)
		}
	case "repair", "repair-old", "repair-fails", "repair-help-fails":
		if !exists("repaired") {
			return errors.New("Run `openclaw update repair` to retry plugin repair") //nolint:staticcheck // It is worded as the Gateway words it.
		}
	case "crash":
		return errors.New("out of luck")
	case "hang":
		time.Sleep(time.Hour)
	}
	for exists("hold") {
		time.Sleep(5 * time.Millisecond)
	}
	for path, body := range map[string]string{
		"/healthz": `{"status":"live"}`, "/startupz": `{"status":"started"}`, "/readyz": `{"ready":true}`,
	} {
		http.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) })
	}
	http.HandleFunc("/", serveRPC)
	return http.ListenAndServe(net.JoinHostPort("127.0.0.1", fmt.Sprint(config.Gateway.Port)), nil)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// repair plays `openclaw update repair`, and exits.
func repair(fake string) {
	help, knowsConsent := slices.Contains(os.Args, "--help"), fake != "repair-old"
	switch {
	case help && fake != "repair-help-fails":
		if knowsConsent {
			fmt.Println("--accept-capabilities")
		}
	case help || fake == "repair-fails" || slices.Contains(os.Args, "--accept-capabilities") != knowsConsent || os.Mkdir("repaired", 0o700) != nil:
		fmt.Fprintln(os.Stderr, "refused with", os.Getenv("OPENCLAW_GATEWAY_TOKEN"))
		os.Exit(2)
	}
	os.Exit(0)
}

// sayFarewell makes the Gateway's last act a file named receipt, with the status of each URL.
func sayFarewell(urls []string) {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		var receipt []byte
		for _, url := range urls {
			if response, err := http.Get(url); err == nil {
				receipt = fmt.Append(receipt, response.StatusCode, " ")
				_ = response.Body.Close()
			}
		}
		fmt.Println("farewell:", os.WriteFile("receipt", receipt, 0o600))
		os.Exit(0)
	}()
}

var payloads = map[string]object{
	"connect":                   {"auth": object{"scopes": []string{"operator.admin"}}},
	"channels.status":           {"channelAccounts": object{"qa-channel": []object{{"accountId": "default", "running": true, "connected": true}}}},
	"diagnostics.stability":     {"events": []object{}, "dropped": 0},
	"sessions.list":             {"sessions": []object{}},
	"gateway.restart.preflight": {"safe": true},
	"cron.list":                 {"jobs": []object{}},
}

func serveRPC(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	err = wsjson.Write(r.Context(), socket, object{"type": "event", "event": "connect.challenge"})
	for err == nil {
		var request struct {
			ID, Method string
			Params     struct {
				Print string
				Exit  bool
				// Farewell has the URLs to fetch on SIGTERM.
				Farewell   []string
				IgnoreTerm bool
			}
		}
		if wsjson.Read(r.Context(), socket, &request) != nil {
			return
		}
		fmt.Print(request.Params.Print)
		if request.Params.IgnoreTerm {
			signal.Ignore(syscall.SIGTERM)
		}
		if request.Params.Farewell != nil {
			sayFarewell(request.Params.Farewell)
		}
		err = wsjson.Write(r.Context(), socket, object{"type": "res", "id": request.ID, "ok": true, "payload": payloads[request.Method]})
		if request.Params.Exit {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
	}
}
