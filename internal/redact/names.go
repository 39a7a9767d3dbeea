package redact

import (
	"regexp"
	"slices"
	"strings"
)

// secrecy is how much a name says about its value.
type secrecy int

const (
	ordinary secrecy = iota
	// doubtful names, such as key, hold a secret only if the value looks random.
	doubtful
	// likely names, such as token, hold a secret, but are also words of ordinary prose.
	likely
	certain
)

var (
	certainWords = setOf(`password passwd passphrase passcode pwd pw totp psk dsn mnemonic apikey privatekey privkey secretkey accesskey authorization`)
	likelyWords  = setOf(`token secret pass pin otp pat credential cred cookie bearer jwt`)
	// certainPairs are secret only together.
	certainPairs = setOf(`access.code auth.code authorization.code recovery.code backup.code security.code door.code pin.code pass.code pass.phrase
		seed.phrase recovery.phrase auth.tag auth.archive basic.auth connection.string conn.string conn.str service.account
		account.ref identity.data certificate.data hosts.data code.verifier`)
	doubtfulWords = setOf(`key auth signature sig salt seed hmac`)
	// secretKinds say that a key opens something.
	secretKinds = setOf(`api access secret private priv encrypt encryption decryption signing sign master license licence auth app application client
		consumer account subscription shared ssh deploy admin service role webhook hmac aes crypto write stream developer bot integration`)
	// idKinds say that a key or a token names or counts something.
	idKinds = setOf(`sort project session main primary foreign partition cache idempotency dedupe dedup group order row index lookup map object
		storage routing route space issue board team thread conversation message room channel chat peer sender agent item field config env
		public pub publishable site hot short i18n translation locale state scope lane queue job task run entity parent unique range hash
		page next continuation cursor sync cancel cancellation silent reply stop marker expected max min total input output prompt completion context per first`)
	// secretTokenKinds are the idKinds whose token is a secret all the same.
	secretTokenKinds = setOf(`session project group team agent channel chat room job space storage site main primary run config`)
	// switches start the name of a setting that is on or off, such as --no-password.
	switches = setOf(`no show hide include exclude import generate require ask has is`)
	// fillers end a name and say nothing of the value.
	fillers = setOf(`value val string str data base b hex pem json raw plain plaintext header list prod production dev staging test live ci old new backup`)
	// describers end the name of something that is only about a secret.
	describers = setOf(`id name file filename path dir url uri endpoint host hostname port env var ref source provider type kind mode method format
		count limit length size budget usage ttl ms second timeout expiry at enabled required prefix field label hash sha digest fingerprint
		version region level policy status error role scope user username email alphabet charset char pattern regex domain context`)
	// idNouns end the name of an id that does not say so.
	idNouns = setOf(`project room channel chat team space board thread folder database workspace org tenant page repo commit marker`)
	amount  = regexp.MustCompile(`^[~\d][\d.,/kKmM%]{0,14}$`)
)

// wordsOf splits a name in camel, snake or kebab case into lowercase words, with no digits and no plural.
func wordsOf(name string) (words []string) {
	start := 0
	for i := range len(name) + 1 {
		letter := i < len(name) && (isLower(name[i]) || isUpper(name[i]))
		if letter && (i == start || !isUpper(name[i]) || isUpper(name[i-1]) && (i+1 == len(name) || !isLower(name[i+1]))) {
			continue
		}
		if word := strings.ToLower(name[start:i]); word != "" {
			if single, plural := strings.CutSuffix(word, "s"); plural && !strings.HasSuffix(single, "s") && word != "hosts" && word != "status" && len(word) > 3 {
				word = single
			}
			words = append(words, word)
		}
		if start = i; !letter {
			start++
		}
	}
	return words
}

func secrecyOf(name string) secrecy {
	words := wordsOf(name)
	if len(words) > 1 && switches[words[0]] {
		return ordinary
	}
	for n := len(words); n > 0; n-- {
		before := ""
		if n > 1 {
			before = words[n-2]
		}
		if level := secrecyOfWord(before, words[n-1], !hasLower(name)); level != ordinary {
			return level
		}
		if !fillers[words[n-1]] {
			return secrecyInside(name, words[:n])
		}
	}
	return ordinary
}

func secrecyOfWord(before, word string, capitals bool) secrecy {
	switch {
	case certainWords[word] || certainPairs[before+"."+word] || word == "key" && secretKinds[before]:
		return certain
	case word == "key" && idKinds[before], word == "token" && idKinds[before] && !secretTokenKinds[before]:
		return ordinary
	case word == "key" && before != "" && capitals, before != "" && (word == "token" || word == "secret"):
		return certain
	case likelyWords[word]:
		return likely
	case doubtfulWords[word]:
		return doubtful
	case slices.ContainsFunc([]string{"password", "passwd", "secret", "token", "apikey"}, func(end string) bool { return strings.HasSuffix(word, end) }):
		return certain
	}
	return ordinary
}

// secrecyInside judges a name that goes on after its secret word, as TOKEN_BEDROCK and secretSanta do.
func secrecyInside(name string, words []string) secrecy {
	last := len(words) - 1
	if last >= 2 && slices.Equal(words[last-2:], []string{"access", "key", "id"}) {
		return certain
	}
	if describers[words[last]] || words[last] == "key" || words[last] == "token" {
		return ordinary
	}
	for i, word := range words[:last] {
		if secrecyOfWord(words[max(i-1, 0)], word, false) < likely {
			continue
		}
		if hasLower(name) {
			return doubtful
		}
		return likely
	}
	return ordinary
}

// namesPassword reports whether a name's value is one that a person chose, and so may look like anything.
func namesPassword(name string) bool {
	lower := strings.ToLower(name)
	return (strings.Contains(lower, "pass") || strings.Contains(lower, "pw")) && secrecyOf(name) == certain
}

// NamesSecret reports whether all that stands under a name is secret, whatever it looks like.
func NamesSecret(name string) bool { return secrecyOf(name) >= likely }

// Describes reports whether a name is that of an id, a path, a mode or the like.
func Describes(name string) bool {
	words := wordsOf(name)
	n := len(words)
	return n > 0 && (describers[words[n-1]] || idNouns[words[n-1]]) || n > 1 && words[n-1] == "key" && idKinds[words[n-2]]
}

// IsSecret reports whether the whole value of a setting or a variable is a secret.
func IsSecret(name, value string) bool { return secrecyOf(name).holds(name, value) }

func (level secrecy) holds(name, value string) bool {
	switch {
	case level == ordinary || standsIn(value):
		return false
	case name == "PWD" || name == "OLDPWD":
		return value[0] != '/'
	case level == doubtful:
		// A key with no other word is as often that of a cache or a record.
		return LooksRandom(value) && (!isHex(value) || len(value) < 40) || isUUID(value) && len(wordsOf(name)) > 1 && strings.HasSuffix(strings.ToLower(name), "key")
	}
	return !strings.Contains(strings.ToLower(name), "tokens") || !amount.MatchString(value)
}

// SecretsIn returns the parts of a setting's or a variable's value that are worth masking wherever they turn up.
func SecretsIn(name, value string) (secrets []string) {
	// A variable's name is often just that of a service.
	if IsSecret(name, value) || name != "" && !hasLower(name) && !Describes(name) && LooksRandom(value) && value[0] != '/' {
		secrets = append(secrets, value)
		if scheme := authScheme.FindString(value); scheme != "" {
			secrets = append(secrets, value[len(scheme):])
		}
	}
	for _, span := range Find(value, Prose) {
		secrets = append(secrets, value[span.Start:span.End])
	}
	// Masking a short word or number, such as the 1000 of a limit, would garble every log.
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < 8 && (len(secret) < 6 || !hasDigit(secret)) })
}
