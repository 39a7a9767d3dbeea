// Package upstream reaches real models, and notices when one leaves the Gateway without an answer.
package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
)

// The protocols, by OpenClaw's names.
const (
	Responses   = "openai-responses"
	Completions = "openai-completions"
	Messages    = "anthropic-messages"
)

// defaultModel is the real model of a suite that names none.
const defaultModel = "openai/gpt-5.5"

const defaultSilence = 2 * time.Minute

var (
	knownVendors = map[string]struct{ baseURL, api string }{
		"openai":    {"https://api.openai.com/v1", Responses},
		"anthropic": {"https://api.anthropic.com/v1", Messages},
	}
	modelRef = regexp.MustCompile(`^([a-z][a-z0-9-]*)/(\S+)$`)
)

// Service is the models that a suite names, and where they are.
type Service struct {
	Models  provider.Models
	Vendors map[string]*Vendor
	// Silence is how long a model may send nothing.
	Silence time.Duration
}

// Vendor serves some of the models.
type Vendor struct {
	API    string
	Models []openclaw.Model
	// Root is what /models and the other routes follow. It is nil if nothing says where the vendor is.
	Root *url.URL
}

// Resolve reads the settings. Each error starts with the name of the field.
func Resolve(settings provider.Settings) (Service, error) {
	primary := cmp.Or(settings.Model, defaultModel)
	s := Service{
		Models:  provider.Models{Primary: primary, Alternate: cmp.Or(settings.AlternateModel, primary)},
		Vendors: map[string]*Vendor{}, Silence: defaultSilence,
	}
	if settings.Timeout != nil {
		if s.Silence = settings.Timeout.Duration; s.Silence <= 0 {
			return s, errors.New("timeout must be positive")
		}
	}
	if !slices.Contains([]string{"", Responses, Completions, Messages}, settings.API) {
		return s, fmt.Errorf("api must be %s, %s or %s", Responses, Completions, Messages)
	}
	for i, ref := range slices.Compact([]string{s.Models.Primary, s.Models.Alternate}) {
		parts := modelRef.FindStringSubmatch(ref)
		if parts == nil {
			return s, fmt.Errorf("%s must be vendor/name, such as %s, and not %.100q", []string{"model", "alternateModel"}[i], defaultModel, ref)
		}
		if err := s.add(parts[1], parts[2], settings); err != nil {
			return s, err
		}
	}
	if len(s.Vendors) > 1 && (settings.BaseURL != "" || settings.API != "") {
		return s, errors.New("alternateModel must have the vendor of model when baseURL or api is set")
	}
	return s, nil
}

// withoutReasoning are the known vendors' models that refuse a request which asks for it.
var withoutReasoning = regexp.MustCompile(`^(ft:)?(gpt-[34]|chatgpt-|gpt-[\d.]+-chat|claude-3-(5-|haiku|opus|sonnet))`)

func (s Service) add(name, model string, settings provider.Settings) (err error) {
	known, isKnown := knownVendors[name]
	vendor := s.Vendors[name]
	if vendor == nil {
		vendor = &Vendor{API: cmp.Or(settings.API, known.api, Completions)}
		s.Vendors[name] = vendor
	}
	// A server refuses a request for more than its model has, so an unknown one is asked for little.
	entry := openclaw.Model{ID: model, ContextWindow: 128000, MaxTokens: 4096}
	if isKnown && !withoutReasoning.MatchString(model) {
		entry = openclaw.Model{ID: model, Reasoning: true, ContextWindow: 200000, MaxTokens: 16384}
	}
	vendor.Models = append(vendor.Models, entry)
	if baseURL := cmp.Or(settings.BaseURL, known.baseURL); baseURL != "" {
		vendor.Root, err = parseRoot(baseURL, vendor.API)
	}
	return err
}

// parseRoot never quotes the URL, which may hold a password.
func parseRoot(baseURL, api string) (*url.URL, error) {
	root, err := url.Parse(strings.TrimRight(baseURL, "/"))
	switch {
	case err != nil || root.Hostname() == "" || root.Scheme != "http" && root.Scheme != "https":
		return nil, errors.New("baseURL must be an http or https URL")
	case root.User != nil || root.RawQuery != "" || root.Fragment != "":
		return nil, errors.New("baseURL must have no user, query or fragment; the key belongs in the Secret")
	case root.Scheme == "http" && isPublic(root.Hostname()):
		return nil, errors.New("baseURL must be https, or the key would cross the internet in the clear; end a Service's name in .svc")
	case api == Messages && !strings.HasSuffix(root.Path, "/v1"):
		// Anthropic's clients add it themselves, so its URLs are given without.
		root.Path += "/v1"
	}
	return root, nil
}

var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func isPublic(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedAddresses.Contains(address.Unmap())
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	suffix, icann := publicsuffix.PublicSuffix(host)
	return suffix != host && (icann || strings.Contains(suffix, "."))
}

// Located returns an error unless every vendor has an address.
func (s Service) Located() error {
	for _, key := range s.Keys(false) {
		if s.Vendors[key.Vendor].Root == nil {
			return fmt.Errorf("baseURL must be set for the vendor %s; only %s have a default",
				key.Vendor, strings.Join(slices.Sorted(maps.Keys(knownVendors)), " and "))
		}
	}
	return nil
}

// Public says whether the models are on the internet.
func (s Service) Public() bool {
	for _, vendor := range s.Vendors {
		if vendor.Root == nil || !isPublic(vendor.Root.Hostname()) {
			return false
		}
	}
	return len(s.Vendors) > 0
}

// Keys lists each vendor's key, in order.
func (s Service) Keys(staged bool) (keys []provider.Key) {
	for _, vendor := range slices.Sorted(maps.Keys(s.Vendors)) {
		keys = append(keys, provider.Key{Vendor: vendor, Name: strings.ToUpper(strings.ReplaceAll(vendor, "-", "_")) + "_API_KEY", Staged: staged})
	}
	return keys
}

// Endpoint returns the Gateway's entry for the vendor, whose /v1 routes it finds under root.
func (v *Vendor) Endpoint(root, apiKey string) openclaw.Endpoint {
	if v.API != Messages {
		root += "/v1"
	}
	return openclaw.Endpoint{BaseURL: root, API: v.API, Key: apiKey, Models: v.Models}
}

// Sign makes key a request's only credential.
func (v *Vendor) Sign(header http.Header, key string) {
	header.Del("Authorization")
	header.Del("X-Api-Key")
	if v.API == Messages {
		header.Set("X-Api-Key", key)
		header.Set("Anthropic-Version", cmp.Or(header.Get("Anthropic-Version"), "2023-06-01"))
	} else {
		header.Set("Authorization", "Bearer "+key)
	}
}
