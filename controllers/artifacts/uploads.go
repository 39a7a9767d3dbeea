package artifacts

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/utils/lru"

	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

// uploadingRuns is how many runs have their uploads remembered. One that is forgotten is only made again.
const uploadingRuns = 1024

// upload is a transfer to a bucket. It runs beside the reconcilers, so that a slow bucket holds up no other run.
type upload struct {
	done chan struct{}
	// err may be read once done is closed.
	err error
	// onlyCopy is true if the ConfigMaps had no room for its files, so that its failure loses them.
	onlyCopy atomic.Bool
}

// running is false for a nil upload.
func (u *upload) running() bool {
	if u == nil {
		return false
	}
	select {
	case <-u.done:
		return false
	default:
		return true
	}
}

// uploads holds each run's uploads by name. Its zero value is empty.
type uploads struct {
	mutex sync.Mutex
	byRun *lru.Cache
}

// start begins the work unless the run has an upload of that name, and returns the upload. The work is given the run's earlier ones.
func (u *uploads) start(scope children.Scope, name string, work func(earlier []*upload) error) *upload {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.byRun == nil {
		u.byRun = lru.New(uploadingRuns)
	}
	known, _ := u.byRun.Get(Selector(scope))
	byName, _ := known.(map[string]*upload)
	if byName == nil {
		byName = map[string]*upload{}
		u.byRun.Add(Selector(scope), byName)
	}
	if byName[name] == nil {
		started, earlier := &upload{done: make(chan struct{})}, slices.Collect(maps.Values(byName))
		byName[name] = started
		go func() {
			defer close(started.done)
			started.err = work(earlier)
		}()
	}
	return byName[name]
}

// sendEvidence starts an upload, once for each name. It returns nil for a run that has no upload pod.
// Files that it fails to send go with the reports, as the ConfigMaps have them.
func (b *Buckets) sendEvidence(ctx context.Context, scope children.Scope, name string, sets ...artifact.Files) *upload {
	if _, err := b.pod(ctx, scope); err != nil {
		return nil
	}
	return b.uploads.start(scope, name, func([]*upload) error {
		all := artifact.Files{}
		for _, files := range sets {
			maps.Copy(all, files)
		}
		return b.send(ctx, scope, evidenceUploadLimit, artifact.Upload{Files: all})
	})
}
