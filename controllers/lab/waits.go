package lab

import (
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// waits remembers, in memory, when each of a lab's named waits began.
type waits struct {
	mutex sync.Mutex
	since map[client.ObjectKey]map[string]time.Time
}

func (w *waits) elapsed(now time.Time, lab client.Object, wait string) time.Duration {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	key, wait := client.ObjectKeyFromObject(lab), string(lab.GetUID())+wait
	if w.since == nil {
		w.since = map[client.ObjectKey]map[string]time.Time{}
	}
	if w.since[key] == nil {
		w.since[key] = map[string]time.Time{}
	}
	if _, seen := w.since[key][wait]; !seen {
		w.since[key][wait] = now
	}
	return now.Sub(w.since[key][wait])
}

func (w *waits) forget(lab client.ObjectKey) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.since, lab)
}
