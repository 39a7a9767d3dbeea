package mockopenai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"net/http"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/scenario/fixture"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

const (
	embeddingDimensions  = 16
	maxImageRequestBytes = 1 << 20
	transcript           = "This is a voice note. Reply with only this exact marker: WHATSAPP_QA_AUDIO_TRANSCRIPT_OK"
	// slowImage is in the prompt of an image that a script needs to be pending for a while.
	slowImage      = "slowly drawn"
	slowImageDelay = 4 * time.Second
)

// taggedAudio has what OpenClaw's own audio fixtures say, by a tag in their bytes. Each names the bot.
var taggedAudio = map[string]string{
	"QA_GROUP_AUDIO_TRIGGER":     "@" + bus.BotID + " Reply with only this exact marker: WHATSAPP_QA_GROUP_AUDIO_TRANSCRIPT_OK",
	"QA_VOICE_PREFLIGHT_TRIGGER": "@" + bus.BotID + " Reply exactly: Matrix QA voice pre-flight OK.",
}

func (*Server) listModels(w http.ResponseWriter, _ *http.Request) {
	var models []object
	for _, id := range slices.Concat(openAIModels, anthropicModels) {
		models = append(models, object{"id": id, "object": "model", "owned_by": Mode})
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": models})
}

func (*Server) embed(w http.ResponseWriter, r *http.Request) {
	body, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		return
	}
	var one struct{ Model, Input string }
	var many struct {
		Model string
		Input []string
	}
	if json.Unmarshal(body, &many) != nil {
		if json.Unmarshal(body, &one) != nil {
			writeError(w, http.StatusBadRequest, "the body must be JSON whose input is a string or a list of strings")
			return
		}
		many.Input = []string{one.Input}
	}
	data := make([]object, len(many.Input))
	for i, text := range many.Input {
		data[i] = object{"object": "embedding", "index": i, "embedding": embedding(text)}
	}
	writeJSON(w, http.StatusOK, object{
		"object": "list", "model": many.Model, "data": data,
		"usage": object{"prompt_tokens": inputTokens, "total_tokens": inputTokens},
	})
}

// embedding sums UTF-16 code units, which are JavaScript's character codes, by position.
func embedding(text string) (vector [embeddingDimensions]float64) {
	for i, code := range utf16.Encode([]rune(text)) {
		vector[i%embeddingDimensions] += float64(code)
	}
	length := 0.0
	for _, component := range vector {
		length = math.Hypot(length, component)
	}
	for i := range vector {
		vector[i] /= max(length, 1)
	}
	return vector
}

func (s *Server) generateImage(w http.ResponseWriter, r *http.Request) {
	body, err := readBody(w, r, maxImageRequestBytes)
	if err != nil {
		return
	}
	if !json.Valid(body) {
		writeError(w, http.StatusBadRequest, "the body is not JSON")
		return
	}
	var pixel bytes.Buffer
	if err := png.Encode(&pixel, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		writeError(w, http.StatusInternalServerError, err.Error())
		return
	}
	s.journal.Load().addImageRequest(body)
	if bytes.Contains(body, []byte(slowImage)) && pause.For(r.Context(), slowImageDelay) != nil {
		return
	}
	writeJSON(w, http.StatusOK, object{"data": []object{{"b64_json": pixel.Bytes()}}})
}

func (*Server) transcribe(w http.ResponseWriter, r *http.Request) {
	upload, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		return
	}
	words, _ := fixture.Words(upload)
	for tag, said := range taggedAudio {
		if bytes.Contains(upload, []byte(tag)) {
			words = said
		}
	}
	writeJSON(w, http.StatusOK, object{"text": cmp.Or(words, transcript)})
}
