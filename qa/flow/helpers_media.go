package flow

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
)

func init() {
	small, large := redOverBlue(32), redOverBlue(256)
	register("Images",
		helper{name: "imageUnderstandingValidPngBase64", doc: "A 32×32 PNG, red above blue.", value: func(*session) any { return small() }},
		helper{name: "imageUnderstandingPngBase64", doc: "A 256×256 PNG, red above blue.", value: func(*session) any { return large() },
			aliases: []string{"imageUnderstandingLargePngBase64"}},
		helper{name: "ensureImageGenerationConfigured", signature: "(env)", fn: (*session).configureImages,
			doc: "Turns on the `openai` plugin and the image model `openai/gpt-image-1`."},
		helper{name: "resolveGeneratedImagePath", signature: "(image)", check: true, fn: (*session).findGeneratedImage,
			doc: "Waits for the path of an image that was generated since `startedAtMs`."},
		helper{name: "extractMediaPathFromText", signature: "(text)", doc: "The media path in a tool's output, or undefined.",
			fn: func(s *session, text string) any {
				if path := s.mediaPath(text); path != "" {
					return path
				}
				return nil
			}},
	)
}

func redOverBlue(size int) func() string {
	return sync.OnceValue(func() string {
		picture := image.NewRGBA(image.Rect(0, 0, size, size))
		halves := []color.RGBA{{R: 255, A: 255}, {B: 255, A: 255}}
		for i := range size * size {
			picture.SetRGBA(i%size, i/size, halves[2*(i/size)/size])
		}
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, picture); err != nil {
			panic(err)
		}
		return base64.StdEncoding.EncodeToString(encoded.Bytes())
	})
}

// The format fixes the plugin and the model that generate images, whichever provider stands behind them.
const (
	imagePlugin = "openai"
	imageModel  = "openai/gpt-image-1"
)

func (s *session) configureImages(ctx context.Context, _ unused) error {
	snapshot, err := s.client(rpcTimeout).Config(ctx)
	if err != nil {
		return err
	}
	_, err = s.patchConfig(ctx, configPatch{Patch: openclaw.ImageGenerationPatch(snapshot.Config, imagePlugin, imageModel)})
	return err
}

func (s *session) mediaPath(text string) string {
	match := s.profile().Replies.MediaPath.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return strings.TrimSpace(strings.Join(match[1:], ""))
}

type generatedImage struct {
	Env           unused   `json:"env"`
	PromptSnippet string   `json:"promptSnippet"`
	StartedAtMs   *float64 `json:"startedAtMs"`
	TimeoutMs     millis   `json:"timeoutMs"`
}

func (s *session) findGeneratedImage(ctx context.Context, want generatedImage) (path string, err error) {
	if want.StartedAtMs == nil {
		return "", mistake("resolveGeneratedImagePath needs startedAtMs, or any earlier image would do")
	}
	dir := s.Gateway.Info().GeneratedImagesDir()
	earliest := time.UnixMilli(int64(*want.StartedAtMs) - 1000)
	err = poll(ctx, want.TimeoutMs.or(45_000), 250*time.Millisecond, "a generated image in "+dir, func(ctx context.Context) error {
		requests, err := s.modelRequests(ctx)
		if err != nil {
			return err
		}
		var named, stored []string
		for _, request := range requests {
			if want.PromptSnippet != "" && strings.Contains(request.AllInputText, want.PromptSnippet) {
				named = append(named, s.mediaPath(request.ToolOutput))
			}
		}
		// The directory is made with the first image.
		entries, err := s.files.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return runnerFault("read %s: %v", dir, err)
		}
		for _, entry := range entries {
			stored = append(stored, filepath.Join(dir, entry.Name()))
		}
		for _, candidates := range [][]string{named, stored} {
			if path = s.newestFile(candidates, earliest); path != "" {
				return nil
			}
		}
		return notYet("")
	})
	return path, err
}

func (s *session) newestFile(paths []string, earliest time.Time) (newest string) {
	for _, path := range paths {
		if info, err := s.files.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !info.ModTime().Before(earliest) {
			newest, earliest = path, info.ModTime()
		}
	}
	return newest
}
