package runner

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// LogFile names the Gateway's redacted log among a result's files and the captured ones.
const LogFile = "gateway.log"

// These keep an outcome within what the manager accepts.
const (
	maxNameBytes   = 1 << 10
	maxTextBytes   = 128 << 10
	maxTotalText   = 2 << 20
	maxOutputBytes = 4 << 20
	maxOutputFiles = 100
)

func attach(result *verdict.Result, name string, data []byte) {
	if result.Files == nil {
		result.Files = map[string][]byte{}
	}
	result.Files[name] = data
}

func (r *Runner) attachLog(result *verdict.Result) {
	if r.gateway() != nil && !r.lab.setup.OwnState {
		attach(result, LogFile, r.gateway().RedactedLog())
	}
}

func (r *Runner) providerNotes(ctx context.Context) []string {
	if ctx.Err() != nil {
		return nil
	}
	if transport.HidesContent(r.lab.adapter) {
		return []string{"The text of messages is left out, and so are the model's notes. To see them, set execution.config.captureContent: true."}
	}
	ctx, cancel := context.WithTimeout(ctx, healthLimit)
	defer cancel()
	notes, err := r.lab.model.control.Notes(ctx)
	if err != nil {
		return []string{"The provider's notes are missing: " + err.Error()}
	}
	return notes
}

// collectOutput moves what a flow wrote to its output directory into the result.
func collectOutput(result *verdict.Result, outputDir string) {
	defer func() { _ = safefs.Destroy(outputDir) }()
	dir, err := safefs.Open(outputDir)
	if err == nil {
		defer func() { _ = dir.Close() }()
		var files, size int
		err = fs.WalkDir(os.DirFS(outputDir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := dir.ReadFile(name)
			if err != nil {
				return err
			}
			if files, size = files+1, size+len(data); files > maxOutputFiles || size > maxOutputBytes {
				return fmt.Errorf("with %s it exceeds %d files or %d MiB", name, maxOutputFiles, maxOutputBytes>>20)
			}
			attach(result, path.Join("output", name), data)
			return nil
		})
	}
	if err != nil {
		result.Notes = append(result.Notes, "The flow's output is incomplete: "+err.Error())
	}
}

// redacted masks every text of a result, and only then cuts it.
func (r *Runner) redacted(result verdict.Result) verdict.Result {
	left := maxTotalText
	clean := func(field *string, limit int) {
		*field = text.Head(r.redactor.String(*field), min(limit, max(left, maxNameBytes)))
		left -= len(*field)
	}
	clean(&result.Message, maxTextBytes)
	clean(&result.Step, maxNameBytes)
	clean(&result.Transcript, maxTextBytes)
	for i := range result.Notes {
		clean(&result.Notes[i], maxTextBytes)
	}
	for i := range result.Steps {
		clean(&result.Steps[i].Name, maxNameBytes)
		clean(&result.Steps[i].Details, maxTextBytes)
	}
	for i := range result.Findings {
		finding := &result.Findings[i]
		for _, field := range []*string{&finding.Kind, &finding.ID, &finding.Title, &finding.Reason} {
			clean(field, maxNameBytes)
		}
		for _, ids := range [][]string{finding.Primary, finding.Secondary} {
			for j := range ids {
				clean(&ids[j], maxNameBytes)
			}
		}
	}
	for i := range result.Observations {
		seen := &result.Observations[i]
		clean(&seen.Evidence, maxTextBytes)
		for _, field := range []*string{&seen.Subject, &seen.Value, &seen.Expected, &seen.Private} {
			clean(field, maxNameBytes)
		}
		for j := range seen.Items {
			clean(&seen.Items[j], maxNameBytes)
		}
	}
	if found := result.Rehearsal; found != nil {
		for _, lines := range [][]string{found.Rewritten, found.Lost, found.LostOnRollback, found.Untested} {
			for i := range lines {
				clean(&lines[i], maxNameBytes)
			}
		}
	}
	result.Trace, result.Files = r.redactedTrace(result.Trace), r.redactedFiles(result.Files)
	return result
}

func (r *Runner) redactedFiles(files map[string][]byte) map[string][]byte {
	if files == nil {
		return nil
	}
	masked := map[string][]byte{}
	for name, data := range files {
		// Masking would corrupt a screenshot, and could not find the text that it shows.
		if kind := http.DetectContentType(data); kind != "image/png" && kind != "image/jpeg" {
			data = r.redactor.Bytes(data)
		}
		masked[r.redactor.String(name)] = data
	}
	return masked
}
