package flow

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/fixture"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

func init() {
	register("Transport",
		helper{name: "mediaFixture", signature: "(kind, options)", generic: true, fn: mediaFixture,
			doc: "A small attachment: an `image` (PNG), `sticker` (WebP), `document` (PDF), `wav` or `voice` (Ogg/Opus). " +
				"Both sounds are silent, and the mock model transcribes a voice note as what it `says`."},
	)
}

type fixtureOptions struct {
	FileName string `json:"fileName"`
	Says     string `json:"says"`
}

func mediaFixture(kind string, options fixtureOptions) (bus.Attachment, error) {
	file := func(kind, mimeType, name string, content []byte) (bus.Attachment, error) {
		return bus.Attachment{
			Kind: kind, MimeType: mimeType, FileName: cmp.Or(options.FileName, name), ContentBase64: base64.StdEncoding.EncodeToString(content),
		}, nil
	}
	switch kind {
	case "image":
		return bus.Attachment{Kind: kind, MimeType: "image/png", FileName: cmp.Or(options.FileName, "qa.png"), ContentBase64: redOverBlue(32)()}, nil
	case "sticker":
		return file(kind, "image/webp", "qa.webp", fixture.WebP())
	case "document":
		return file("file", "application/pdf", "qa.pdf", fixture.PDF())
	case "wav":
		return file("audio", "audio/wav", "qa.wav", fixture.WAV())
	case "voice":
		if len(options.Says) > fixture.MaxWords || strings.Contains(options.Says, "\n") {
			return bus.Attachment{}, mistake("mediaFixture: says must be one line of at most %d bytes", fixture.MaxWords)
		}
		return file("audio", "audio/ogg; codecs=opus", "qa.ogg", fixture.Voice(options.Says))
	}
	return bus.Attachment{}, mistake("mediaFixture: kind is %q: use image, sticker, document, wav or voice", kind)
}
