package vetting

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// The budget. CPU time, unlike time on the clock, does not depend on what else the node is doing.
const (
	MaxCPU    = 20 * time.Second
	MaxMemory = 256 << 20

	exitOverBudget = 3
	lowestPriority = 19
)

// Request is all that a run is prepared from.
type Request struct {
	Spec    *v1alpha1.QASuiteSpec
	Images  v1alpha1.Images
	Sources []catalog.Source
	// Objects has the keys of each ConfigMap and Secret that the spec refers to.
	Objects map[string]map[string][]byte
}

// NewRequest reads what the spec refers to. An object that cannot be read is left for the preparation itself to name.
func NewRequest(spec *v1alpha1.QASuiteSpec, images v1alpha1.Images, sources []catalog.Source, read prepare.Read) Request {
	request := Request{Spec: spec.DeepCopy(), Images: images, Sources: sources, Objects: map[string]map[string][]byte{}}
	request.Spec.Sources = nil
	for _, reference := range prepare.SuiteReferences(request.Spec) {
		request.Objects[reference.String()], _ = read(reference)
	}
	return request
}

// isOurs says whether the run is made of nothing but what clawqa ships.
func (r Request) isOurs() bool {
	hasOwnFiles := slices.ContainsFunc(r.Sources, func(source catalog.Source) bool { return !source.Builtin })
	return !hasOwnFiles && len(r.Objects)+len(r.Spec.Patches) == 0 && r.Spec.Gateway.ConfigPatch == "" && r.Spec.CompareWith == nil
}

// Try prepares the Request that it reads, and ends the process if that passes the budget. A refusal is no error here.
func Try(input io.Reader, maxCPU time.Duration) error {
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, lowestPriority)
	debug.SetMemoryLimit(MaxMemory * 3 / 4)
	var doing atomic.Value
	doing.Store("reading its files")
	overBudget := func(format string, args ...any) {
		fmt.Fprintln(os.Stderr, doing.Load(), fmt.Sprintf(format, args...))
		os.Exit(exitOverBudget)
	}
	go watch(maxCPU, overBudget)
	defer func() {
		// The panic's value may quote a Secret.
		if recover() != nil {
			overBudget("ends in a panic")
		}
	}()

	var request Request
	if err := json.NewDecoder(input).Decode(&request); err != nil {
		return err
	}
	read := func(reference prepare.Reference) (map[string][]byte, error) {
		return request.Objects[reference.String()], nil
	}
	doing.Store("parsing and linting its scenarios and its config")
	prepared, err := prepare.Load(request.Spec, request.Sources, read, func(transport.Factory) bool { return true })
	if err == nil {
		doing.Store("applying spec.patches")
		err = pods.CheckAll(request.Spec.LabSettings, request.Images, prepared.Entries)
	}
	if err == nil {
		doing.Store("readying its config, workspace and plugins")
		_, _ = prepared.WithInputs(request.Spec, read)
	}
	return nil
}

func watch(maxCPU time.Duration, overBudget func(string, ...any)) {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		switch metrics.Read(memory); {
		case time.Duration(usage.Utime.Nano()+usage.Stime.Nano()) > maxCPU:
			overBudget("takes more than %s of CPU", maxCPU)
		case memory[0].Value.Uint64()-memory[1].Value.Uint64() > MaxMemory:
			overBudget("takes more than %d MiB", MaxMemory>>20)
		}
	}
}
