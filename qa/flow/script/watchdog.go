package script

import (
	"fmt"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Limits on the time and memory that JavaScript may use between two waits.
const (
	MaxBusy       = 30 * time.Second
	MaxHeapGrowth = 256 << 20
)

// MaxHeap is what a whole flow may hold. It leaves room for garbage under a runner's limit of 1 GiB.
const MaxHeap = 384 << 20

const watchInterval = 50 * time.Millisecond

func init() {
	// goja cannot interrupt a backtracking match, and reads one that gives up as "no match". This limit frees
	// the goroutine, and is later than the watchdog's so that no flow lives to see that wrong answer.
	regexp2.DefaultMatchTimeout = MaxBusy + 10*time.Second
}

// watchdog notices JavaScript that computes or allocates without end.
type watchdog struct {
	// busySince is nil while no JavaScript runs.
	busySince atomic.Pointer[time.Time]
}

func startWatchdog(closed <-chan struct{}, onRunaway func(error)) *watchdog {
	w := &watchdog{}
	go func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		var watched *time.Time
		var heapAtStart, allocatedAtStart uint64
		heapBeforeFlow := liveHeap()
		for {
			select {
			case <-closed:
				return
			case <-ticker.C:
			}
			switch since := w.busySince.Load(); {
			case liveHeap() > heapBeforeFlow+MaxHeap:
				onRunaway(fmt.Errorf("the flow holds over %d MiB: look for a list that grows without end", MaxHeap>>20))
			case since == nil:
			case since != watched:
				watched, heapAtStart, allocatedAtStart = since, liveHeap(), allocated()
			case time.Since(*since) > MaxBusy:
				onRunaway(fmt.Errorf("an expression computed for %s without waiting: look for an endless loop or a regular expression that backtracks", MaxBusy))
			// The live heap is known only after a collection, so its growth may be the work of earlier expressions.
			case liveHeap() > heapAtStart+MaxHeapGrowth && allocated() > allocatedAtStart+MaxHeapGrowth:
				onRunaway(fmt.Errorf("an expression allocated over %d MiB without waiting: look for an endless loop or recursion", MaxHeapGrowth>>20))
			}
		}
	}()
	return w
}

func (w *watchdog) begin() { w.busySince.Store(new(time.Now())) }

func (w *watchdog) end() { w.busySince.Store(nil) }

func liveHeap() uint64 { return readMetric("/gc/heap/live:bytes") }

func allocated() uint64 { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
