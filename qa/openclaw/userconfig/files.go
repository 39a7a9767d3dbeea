package userconfig

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/internal/redact"
)

var (
	programFile = regexp.MustCompile(`(?i)\.([cm]?[jt]sx?|map|py[iw]?|rb|go|rs|java|kts?|swift|php|lua|pl|cs|c|cc|cpp|h|hpp|vue|svelte|html?|css|sql|graphql|proto)$`)
	programLine = regexp.MustCompile(`^#![^\n]*(node|python|ruby|deno|bun|perl|tsx)`)
	jsonFile    = regexp.MustCompile(`(?i)\.(json[5cl]?|ipynb)$`)
	document    = regexp.MustCompile(`(?i)\.(mdx?|rst|sh|bash)$`)

	// credentialName is a file that is made to hold credentials.
	credentialName = regexp.MustCompile(`(?i)(^|/)(\.env[._-][^/]*|\.envrc|\.dev\.vars|\.(npm|yarn|pypi|net|terraform)rc(\.yml)?|_netrc|\.pgpass|\.my\.cnf|\.s3cfg|\.boto|` +
		`\.htpasswd|\.dockercfg|kubeconfig|rclone\.conf|id_(rsa|dsa|ecdsa|ed25519)[\w-]*|(auth|auth-profiles|oauth)\.json|\.\w+_history|` +
		`(client_secret|service[_-]?account)[^/]*\.json|[^/]*\.(env|key|p8|p12|pfx|jks|keystore|keytab|ppk|kdbx|gpg|ovpn|tfstate|tfvars))$`)
	// credentialDir is a program's directory of logins, or a git history, which may hold any.
	credentialDir = regexp.MustCompile(`(^|/)(\.(ssh|aws|azure|gnupg|kube|docker|git|password-store)|\.config/(gh|gcloud))/`)
	// dataFile is one whose name or directory says what it holds. A program or a document is only about that.
	dataFile          = regexp.MustCompile(`(?i)^(\.?[^.]+?)(\.[\w-]+)*\.(json|ya?ml|toml|txt|ini|conf|cfg|csv|pickle)$|^(\.?[^.]+)$`)
	credentialContent = regexp.MustCompile(`"type":\s*"(service_account|authorized_user)"|"refresh_?[tT]oken":\s*"[^"\s]{16}|` +
		`client-key-data:|PuTTY-User-Key-File|(?m:^machine\s+\S+\s+login\s+\S+\s+password\s)|PRIVATE KEY( BLOCK)?-----(\s|\\n)+[\w+/]`)
)

// maxSniffedBytes is how much of a file is read to tell what kind it is.
const maxSniffedBytes = 16 << 10

// IsCredentialFile reports whether a file is a credential as a whole, by its slash-separated name or by its content.
func IsCredentialFile(name string, data []byte) bool {
	start := data[:min(len(data), maxSniffedBytes)]
	switch {
	case credentialDir.MatchString(name):
		return true
	case programFile.MatchString(name) || document.MatchString(name):
		return false
	case credentialName.MatchString(name) || credentialContent.Match(start) && !bytes.HasPrefix(data, []byte("#!")):
		return true
	case strings.EqualFold(path.Ext(name), ".pem"):
		return bytes.Contains(data, []byte("PRIVATE KEY")) || !bytes.Contains(data, []byte("CERTIFICATE-----")) && !bytes.Contains(data, []byte("PUBLIC KEY-----"))
	}
	// In a library, tokens and cookies are what it parses.
	match := dataFile.FindStringSubmatch(path.Base(name))
	if match == nil || strings.Contains(name, "node_modules/") || bytes.HasPrefix(data, []byte("#!")) {
		return false
	}
	stem, dir := match[1]+match[4], strings.TrimPrefix(path.Base(path.Dir(name)), ".")
	return dir == "secrets" || dir == "credentials" ||
		redact.NamesSecret(stem) && (!strings.HasSuffix(stem, "tokens") || len(redact.Find(string(start), redact.Code)) > 0)
}

// StripFiles deletes the files that are credentials, takes the secrets out of the others, and adds each change to Untested.
func (r *Readied) StripFiles(files map[string][]byte) {
	found, secrets := map[string][]redact.Span{}, slices.Clone(r.known)
	for name, data := range files {
		text, isCredential := readable(data), IsCredentialFile(name, data)
		found[name] = redact.Find(text, syntaxOf(name, data))
		for _, span := range found[name] {
			// A made-up password in a library's test must not be looked for in other code.
			if secret := text[span.Start:span.End]; redact.LooksRandom(secret) || isCredential {
				secrets = append(secrets, secret)
			}
		}
	}
	known := newKnown(secrets)
	var leftOut, binary, stripped []string
	for _, name := range keysOf(files) {
		data, text := files[name], readable(files[name])
		spans := slices.Concat(found[name], known.find(text, syntaxOf(name, data) == redact.Prose))
		shown := redact.Replace(name, append(redact.Find(name, redact.Code), known.find(name, false)...), Placeholder)
		switch {
		case IsCredentialFile(name, data) || shown != name:
			delete(files, name)
			leftOut = append(leftOut, credentialDirOf(shown))
		case len(spans) > 0 && len(text) != len(data):
			delete(files, name)
			binary = append(binary, name)
		case len(spans) > 0:
			files[name] = []byte(redact.Replace(text, spans, Placeholder))
			stripped = append(stripped, name+":"+linesOf(text, spans))
		}
	}
	r.Untested = slices.Concat(r.Untested, notes(leftOut, "left out, since it holds credentials"),
		notes(binary, "left out, since it holds a secret and is not UTF-8 text"), notes(stripped, "a secret is stripped"))
}

// credentialDirOf names a directory that is left out as a whole once, and not by each of its files.
func credentialDirOf(name string) string {
	if dir := credentialDir.FindStringIndex(name); dir != nil {
		return name[:dir[1]]
	}
	return name
}

// readable drops the zero bytes of a binary file, which also makes UTF-16 searchable.
func readable(data []byte) string { return strings.ReplaceAll(string(data), "\x00", "") }

func syntaxOf(name string, data []byte) redact.Syntax {
	isUTF16 := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	if programFile.MatchString(name) || jsonFile.MatchString(name) || programLine.Match(data[:min(len(data), 80)]) || bytes.IndexByte(data, 0) >= 0 && !isUTF16 {
		return redact.Code
	}
	return redact.Prose
}

// linesOf returns the numbers of the lines on which sorted spans start, as 3+7-9.
func linesOf(text string, spans []redact.Span) string {
	var ranges []string
	line, counted, first, last := 1, 0, 0, -1
	for _, span := range spans {
		line, counted = line+strings.Count(text[counted:span.Start], "\n"), span.Start
		if line > last+1 {
			first, ranges = line, append(ranges, strconv.Itoa(line))
		} else if line > first {
			ranges[len(ranges)-1] = strconv.Itoa(first) + "-" + strconv.Itoa(line)
		}
		last = line
	}
	return strings.Join(ranges, "+")
}
