package testrun

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// These keep an outcome within what the manager accepts.
const (
	maxOutputBytes   = 4 << 20
	maxOutputEntries = 200
)

// collectOutput adds what the run left in its output directory, such as screenshots, to the result's files.
func (r *run) collectOutput(result *verdict.Result) {
	room, omitted := maxOutputBytes, 0
	queue := []string{outputDir}
	for visited := 0; len(queue) > 0 && visited <= maxOutputEntries; visited++ {
		name := queue[0]
		queue = queue[1:]
		if children, err := r.files.List(name); err == nil {
			for _, child := range slices.Sorted(slices.Values(children)) {
				if !strings.HasPrefix(child, ".") {
					queue = append(queue, path.Join(name, child))
				}
			}
		} else if data, err := r.files.ReadFile(name); err == nil && len(data) <= room {
			room -= len(data)
			result.Files[name] = data
		} else {
			omitted++
		}
	}
	if omitted += len(queue); omitted > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"%d entries of the output directory are not kept: it may hold %d entries and %d MiB, in regular files.", omitted, maxOutputEntries, maxOutputBytes>>20))
	}
}
