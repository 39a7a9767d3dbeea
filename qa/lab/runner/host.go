package runner

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/clawqa/clawqa/qa/flow"
)

// server is implemented by an adapter that has HTTP routes for callers with Options.RunnerToken.
type server interface {
	BaseURL() string
}

// host returns the lab as a flow sees it.
func (r *Runner) host(outputDir string) flow.Host {
	l := &r.lab
	capabilities, models := l.provider.Capabilities(), l.provider.Models()
	lane := flow.LaneInfo{
		Driver: l.factory.Driver, Channel: l.factory.Channel, Lacks: l.factory.Lacks, ProviderMode: l.provider.Mode(),
		PrimaryModel: models.Primary, AlternateModel: models.Alternate,
		LiveModel: capabilities.Upstream, Internet: l.factory.Live,
	}
	var bot flow.Bot
	if own := r.gateway().Own(); own.Settings != nil {
		bot = r.gateway()
		if model := own.Model(own.Agent); model != "" && l.keepsModels() {
			lane.PrimaryModel = model
		}
	}
	if capabilities.Journal {
		lane.MockURL = l.model.url
	}
	own := tokenAdder{origins: []string{l.model.url}, token: l.token}
	if s, ok := l.adapter.(server); ok {
		own.origins = append(own.origins, s.BaseURL())
	}
	var mock flow.Mock
	if capabilities.Traced {
		mock = l.model.control
	}
	return flow.Host{
		Mock: mock, Bot: bot,
		Gateway: r.gateway(), Transport: l.adapter, Lane: lane, Redact: r.redactor.String,
		HTTP: &http.Client{Transport: own},
		Dirs: flow.Dirs{State: r.options.StateDir, Repo: r.gateway().RepoDir(), Output: outputDir},
	}
}

// direct uses no proxy, and keeps no connection that a restart of the Gateway would break.
var direct = &http.Transport{DisableKeepAlives: true}

// tokenAdder adds the lab's token to requests for the lab's own servers. It checks each redirect separately, so the
// token is never sent elsewhere.
type tokenAdder struct {
	origins []string
	token   string
}

func (t tokenAdder) RoundTrip(request *http.Request) (*http.Response, error) {
	if slices.Contains(t.origins, request.URL.Scheme+"://"+request.URL.Host) && request.Header.Get("Authorization") == "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	return direct.RoundTrip(request)
}

func (r *Runner) checkBrowser(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.options.BrowserCDP+"/json/version", nil)
	if err != nil {
		return err
	}
	response, err := direct.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", request.URL, response.Status)
	}
	return nil
}
