package credential_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
)

func TestOneAccountHasOneKey(t *testing.T) {
	for _, tc := range []struct {
		kind, field string
		same        []string
		other       string
	}{
		{"telegram", "sutToken", []string{"123456:AAold", "123456:AArotated", "bot123456:AAold", "0123456:AAold", "123456%3AAAold"}, "1234567:AAold"},
		{"telegram", "sutToken", []string{"no-id", " no-id\n"}, "no-id2"},
		{"discord", "sutBotToken", []string{"MTIzNDU2Nzg5MDEyMzQ1Njc4OQ.G1.old", "MTIzNDU2Nzg5MDEyMzQ1Njc4OQ==.G2.rotated",
			"Bot MTIzNDU2Nzg5MDEyMzQ1Njc4OQ.G1.old"}, "MTIzNDU2Nzg5MDEyMzQ1Njc4MA.G1.old"},
		{"discord", "sutBotToken", []string{"no.id.here", "bot no.id.here"}, "no.id.there"},
		{"slack", "sutBotToken", []string{"xoxb-11-22-old", "xoxb-11-22-rotated"}, "xoxb-11-23-old"},
		{"slack", "sutBotToken", []string{"xoxe.xoxb-1-one"}, "xoxe.xoxb-1-two"},
		{"slack", "sutAppToken", []string{"xapp-1-A0123-111-old", "xapp-1-A0123-222-rotated"}, "xapp-1-A0124-111-old"},
		{"buzz", "sutPrivateKey", []string{exampleHex, strings.ToUpper(exampleHex), exampleNsec, strings.ToUpper(exampleNsec)}, strings.Repeat("1", 64)},
		// 1 and -1 have the same x coordinate.
		{"buzz", "sutPrivateKey", []string{strings.Repeat("0", 63) + "1", "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364140"}, exampleHex},
		{"whatsapp", "sutPhoneE164", []string{"+4915112345678", "+4915112345678\r\n"}, "+4915112345679"},
	} {
		accounts := func(value string) []string { return mustEdit(t, tc.kind, edits{tc.field: value}).Accounts() }
		for _, value := range tc.same {
			if diff := cmp.Diff(accounts(tc.same[0]), accounts(value)); diff != "" {
				t.Errorf("%s: %q and %q differ:\n%s", tc.kind, tc.same[0], value, diff)
			}
		}
		if slices.Equal(accounts(tc.same[0]), accounts(tc.other)) {
			t.Errorf("%s: %q and %q are one account", tc.kind, tc.same[0], tc.other)
		}
	}
}

func TestKeysDependOnTheAccountAndKindButNotTheRole(t *testing.T) {
	shared := func(a, b credential.Credential) int {
		return len(slices.DeleteFunc(a.Accounts(), func(key string) bool { return !slices.Contains(b.Accounts(), key) }))
	}
	for _, kind := range credential.Kinds() {
		c := credentialtest.New(kind, 1, 2)
		got := []int{shared(c, credentialtest.New(kind, 2, 1)), shared(c, credentialtest.New(kind, 3, 1)), shared(c, credentialtest.New(kind, 3, 4))}
		if !slices.Equal(got, []int{2, 1, 0}) || !slices.IsSorted(c.Accounts()) {
			t.Errorf("%s: shares %v accounts, want 2, 1 and 0; keys %v", kind, got, c.Accounts())
		}
	}
	if keys := credentialtest.New("telegram", 1, 1).Accounts(); len(keys) != 1 {
		t.Errorf("one bot in both roles has the keys %v, and would wait for itself", keys)
	}
	if shared(mustEdit(t, "telegram", edits{"sutToken": "x"}), mustEdit(t, "slack", edits{"sutBotToken": "x"})) != 0 {
		t.Error("two kinds share a key")
	}
}

// Leases outlive an upgrade, so their keys must never change. The wanted values are from sha256sum.
func TestKeysAreStable(t *testing.T) {
	for _, tc := range []struct{ kind, field, value, want string }{
		{"buzz", "sutPrivateKey", exampleNsec, "bd8f8fd1fee1cd3eb734f0054fdec7c4"},
		{"discord", "sutBotToken", "MTIzNDU2Nzg5MDEyMzQ1Njc4.a.b", "7c14f74ff379da4ab3d1339711bb2f84"},
		{"slack", "sutAppToken", "xapp-1-A0123-1-x", "b2114dc317b9dee852de6703f6845c09"},
		{"telegram", "sutToken", "42:x", "405e295f96343706fc06049ca833ac64"},
		{"whatsapp", "sutPhoneE164", "+4915112345678", "f581076301b4907f5cd6bfca4b443c3a"},
	} {
		if got := mustEdit(t, tc.kind, edits{tc.field: tc.value}).Accounts(); !slices.Contains(got, tc.want) {
			t.Errorf("%s: got %v, want %s among them", tc.kind, got, tc.want)
		}
	}
	if got := credential.Fingerprint("abc"); got != "sha256:ba7816bf8f01cfea" {
		t.Errorf("the fingerprint is %s", got)
	}
}
