package convex

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/clawqa/clawqa/qa/credential"
)

const chunkCall = "payload-chunk"

// Credential returns the validated payload of a new lease, after fetching its chunks if it has any, one request each.
// It may be repeated after a transient error; after any other, release the lease.
func (c *Client) Credential(ctx context.Context, acquired Acquired) (credential.Credential, error) {
	payload := []byte(acquired.Payload.Reveal())
	if marker, chunked := readMarker(payload); chunked {
		length, lengthFits := wholeNumber(marker.ByteLength, 0, c.settings.MaxPayloadBytes)
		count, countFits := wholeNumber(marker.ChunkCount, 1, c.settings.MaxPayloadChunks)
		if !lengthFits || !countFits {
			return credential.Credential{}, chunkError("the payload must state a length of at most %d bytes, in 1 to %d chunks",
				c.settings.MaxPayloadBytes, c.settings.MaxPayloadChunks)
		}
		var err error
		if payload, err = c.fetchChunks(ctx, acquired.Handle, count, length); err != nil {
			return credential.Credential{}, err
		}
	}
	return credential.FromJSON(acquired.Handle.Kind, payload)
}

// chunkMarker stands in for a payload that is too long to send whole.
type chunkMarker struct {
	Chunked                any `json:"__openclawQaCredentialPayloadChunksV1"`
	ByteLength, ChunkCount any
}

func readMarker(payload []byte) (marker chunkMarker, chunked bool) {
	err := json.Unmarshal(payload, &marker)
	return marker, err == nil && marker.Chunked == true
}

func wholeNumber(value any, least, most int) (int, bool) {
	number, isNumber := value.(float64)
	return int(number), isNumber && number == math.Trunc(number) && number >= float64(least) && number <= float64(most)
}

func chunkError(format string, args ...any) error {
	return &Error{Call: chunkCall, Message: fmt.Sprintf(format, args...)}
}

// fetchChunks accepts a length in bytes, as its name says, or in UTF-16 units, as OpenClaw's broker counts.
func (c *Client) fetchChunks(ctx context.Context, handle Handle, count, length int) ([]byte, error) {
	// Chunks are joined as JSON text and decoded once, because the broker may cut between the halves of a
	// surrogate pair, and each half alone would decode as U+FFFD.
	var quoted strings.Builder
	quoted.WriteByte('"')
	units := 0
	for index := range count {
		var reply struct {
			Index *int
			Data  json.RawMessage
		}
		fetch := c.leaseCall(chunkCall, handle)
		fetch.request["index"], fetch.reply, fetch.limit = index, &reply, max(c.settings.MaxPayloadBytes, maxReplyBytes)
		if err := c.do(ctx, fetch); err != nil {
			return nil, err
		}
		var text *string
		if reply.Index == nil || *reply.Index != index || json.Unmarshal(reply.Data, &text) != nil || text == nil {
			return nil, chunkError("the reply is not chunk %d", index)
		}
		for _, r := range *text {
			units += utf16.RuneLen(r)
		}
		if units > length {
			return nil, chunkError("the chunks are longer than the stated %d bytes", length)
		}
		quoted.Write(reply.Data[1 : len(reply.Data)-1])
	}
	quoted.WriteByte('"')
	var payload string
	if json.Unmarshal([]byte(quoted.String()), &payload) != nil || len(payload) != length && units != length {
		return nil, chunkError("the chunks hold %d bytes, not the stated %d", len(payload), length)
	}
	if len(payload) > c.settings.MaxPayloadBytes {
		return nil, chunkError("the payload is larger than the limit of %d bytes", c.settings.MaxPayloadBytes)
	}
	return []byte(payload), nil
}
