// Package redacttest makes up secrets at run time, so that nothing in the repository looks like a real key.
package redacttest

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"strings"
)

func noise(seed string, size int) (data []byte) {
	for sum := sha512.Sum512([]byte(seed)); len(data) < size; sum = sha512.Sum512(sum[:]) {
		data = append(data, sum[:]...)
	}
	return data[:size]
}

// Random returns letters and digits. The same seed gives the same text.
func Random(seed string, length int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	text := noise(seed, length)
	for i, b := range text {
		text[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(text)
}

// Hex is Random in hex digits.
func Hex(seed string, length int) string { return hex.EncodeToString(noise(seed, length))[:length] }

// PrivateKey returns a PEM block of a kind such as OPENSSH.
func PrivateKey(kind string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: strings.TrimSpace(kind + " PRIVATE KEY"), Bytes: noise(kind, 200)}))
}

// Keys returns a key of each well-known shape, by its issuer.
func Keys(seed string) map[string]string {
	random := func(length int) string {
		seed += "."
		return Random(seed, length)
	}
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return map[string]string{
		"OpenAI": "sk-" + random(48), "OpenAI project": "sk-proj-" + random(40) + "_" + random(60), "Anthropic": "sk-ant-api03-" + random(93) + "-AA",
		"OpenRouter": "sk-or-v1-" + Hex(seed, 64), "Groq": "gsk_" + random(52), "Hugging Face": "hf_" + random(34),
		"GitHub": "ghp_" + random(36), "GitHub OAuth": "gho_" + random(36), "GitHub fine-grained": "github_pat_" + random(22) + "_" + random(59),
		"GitLab": "glpat-" + random(20), "npm": "npm_" + random(36), "PyPI": "pypi-AgE" + random(70),
		"AWS": "AKIA" + strings.ToUpper(random(16)), "Google": "AIza" + random(35), "Google OAuth": "ya29." + random(90), "Google refresh": "1//0" + random(60),
		"Slack": "xoxb-" + "1234567890-1234567890-" + random(24), "Telegram": "7123456789:AA" + random(33),
		"Discord": encode("1098765432109876543") + "." + random(6) + "." + random(38),
		"Stripe":  "sk_live_" + random(24), "Stripe webhook": "whsec_" + random(32), "SendGrid": "SG." + random(22) + "." + random(43),
		"Notion": "ntn_" + random(46), "Tailscale": "tskey-auth-" + random(12) + "-" + random(32), "Vault": "hvs." + random(24),
		"JWT": encode(`{"alg":"HS256"}`) + "." + encode(`{"sub":"`+random(8)+`"}`) + "." + random(43),
	}
}
