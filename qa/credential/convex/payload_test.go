package convex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

const payloadHead = `{"groupId":"1","driverToken":"1:a","sutToken":"`

func TestChunkedPayloads(t *testing.T) {
	for name, token := range map[string]string{
		"ASCII":                strings.Repeat("abc", 200_000),
		"counted in UTF-16":    strings.Repeat("é", 300_000),
		"cut inside a pair":    strings.Repeat("a", brokertest.ChunkUnits-len(payloadHead)-1) + "😀b",
		"just too long to fit": strings.Repeat("a", brokertest.ChunkUnits-len(payloadHead)-1),
	} {
		w := newWorld(t)
		w.AddJSON("telegram", []byte(payloadHead+token+`"}`))
		acquired := w.acquire("telegram", "lab")
		w.Inject(brokertest.Fault{Effect: brokertest.DropReply, Times: 1})
		_, err := w.client.Credential(t.Context(), acquired)
		expect(t, name+", first try", err, "uncertain")
		if got, err := w.client.Credential(t.Context(), acquired); err != nil || got.Get("sutToken") != token {
			t.Errorf("%s: got %d bytes, %v", name, len(got.Get("sutToken")), err)
		}
	}
}

func TestChunksThatDoNotAddUpAreFinal(t *testing.T) {
	w := newWorld(t)
	id := w.AddJSON("telegram", []byte(payloadHead+strings.Repeat("a", 600_000)+`"}`))
	acquired := w.acquire("telegram", "lab")
	w.Inject(brokertest.Fault{Effect: brokertest.ShortChunk, Times: 1})
	if _, err := w.client.Credential(t.Context(), acquired); outcome(err) != "final" || !strings.Contains(err.Error(), "not the stated") {
		t.Errorf("a short chunk gave %v", err)
	}
	w.Expire(id)
	_, err := w.client.Credential(t.Context(), acquired)
	expect(t, "an expired lease", err, "LEASE_NOT_FOUND")
}

func chunked(handle convex.Handle, length, count any) convex.Acquired {
	return convex.Acquired{Handle: handle, Payload: credential.Hide(fmt.Sprintf(
		`{"__openclawQaCredentialPayloadChunksV1":true,"byteLength":%v,"chunkCount":%v}`, length, count))}
}

func TestChunkMarkersAreCheckedBeforeFetching(t *testing.T) {
	w := newWorld(t)
	w.AddJSON("telegram", []byte(payloadHead+strings.Repeat("a", 600_000)+`"}`))
	handle := w.acquire("telegram", "lab").Handle
	for _, marker := range [][2]any{{-1, 1}, {1.5, 1}, {`"9"`, 1}, {"null", 1}, {64<<20 + 1, 1}, {1e300, 1}, {9, 0}, {9, 4097}, {9, 1.5}} {
		_, err := w.client.Credential(t.Context(), chunked(handle, marker[0], marker[1]))
		if outcome(err) != "final" || w.Calls("payload-chunk") != 0 {
			t.Fatalf("%v: got %v after %d fetches", marker, err, w.Calls("payload-chunk"))
		}
	}
	if _, err := w.client.Credential(t.Context(), chunked(handle, 1000, 3)); outcome(err) != "final" || w.Calls("payload-chunk") != 1 {
		t.Errorf("past the stated length: got %v after %d fetches, want one", err, w.Calls("payload-chunk"))
	}
}

func TestChunkReplies(t *testing.T) {
	const text = payloadHead + `é"}`
	handle := convex.Handle{Kind: "telegram"}
	for _, tc := range []struct {
		reply  string
		length int
		want   string
	}{
		{fmt.Sprintf(`"index":0,"data":%q`, text), len(text), "ok"},
		{fmt.Sprintf(`"index":0,"data":%q`, text), len(text) - 1, "ok"},
		{fmt.Sprintf(`"index":0,"data":%q`, text), len(text) + 1, "final"},
		{fmt.Sprintf(`"index":1,"data":%q`, text), len(text), "final"},
		{`"index":0,"data":null`, 0, "final"},
		{`"index":0,"data":7`, 1, "final"},
		{`"index":0`, 0, "final"},
		{`"index":0,"data":"canary"`, 6, "invalid telegram credential: the payload is not a JSON object"},
	} {
		_, err := answering(t, 200, `{"status":"ok",`+tc.reply+`}`).Credential(t.Context(), chunked(handle, tc.length, 1))
		expect(t, tc.reply, err, tc.want)
	}
}
