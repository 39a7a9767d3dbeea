package controlplane

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/procfs"
	"google.golang.org/protobuf/encoding/protodelim"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/config"
)

const mib = 1 << 20

// manager is `clawqa manager` in a process of its own.
type manager struct {
	cmd            *exec.Cmd
	log            *os.File
	metricsAddress string
}

// reading is what the manager's metrics say.
type reading struct {
	reconciles                      tally
	cpuSeconds, goroutines          float64
	residentMiB, heapAfterLastGCMiB float64
}

// startManager runs the command of the manager's Deployment until ctx ends. It finds the program beside binary.
func startManager(ctx context.Context, admin client.Reader, binary, kubeconfig, dir string) (*manager, error) {
	var deployment appsv1.Deployment
	if err := admin.Get(ctx, client.ObjectKey{Namespace: config.Namespace, Name: config.Manager}, &deployment); err != nil {
		return nil, err
	}
	container := deployment.Spec.Template.Spec.Containers[0]
	args, env, err := commandOf(container)
	if err != nil {
		return nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &manager{metricsAddress: free.Addr().String()}
	m.log, err = os.Create(filepath.Join(dir, "manager.log"))
	if err := errors.Join(err, free.Close()); err != nil {
		return nil, err
	}
	// No suite's concurrency reaches this cap on labs.
	args = append(args, "--max-labs=1000", "--metrics-bind-address="+m.metricsAddress, "--health-probe-bind-address=0")
	m.cmd = exec.CommandContext(ctx, filepath.Join(filepath.Dir(binary), container.Command[0]), args...)
	env = append(env, "KUBECONFIG="+kubeconfig)
	m.cmd.Env, m.cmd.Stderr = env, m.log
	if err := m.cmd.Start(); err != nil {
		return nil, errors.Join(err, m.log.Close())
	}
	return m, nil
}

// commandOf resolves a container's arguments and environment as a kubelet would.
func commandOf(container corev1.Container) (args, env []string, err error) {
	var references []string
	for _, variable := range container.Env {
		value := variable.Value
		switch from := variable.ValueFrom; {
		case from == nil:
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			value = config.Namespace
		case from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory":
			value = strconv.FormatInt(container.Resources.Limits.Memory().Value()/max(1, from.ResourceFieldRef.Divisor.Value()), 10)
		default:
			return nil, nil, fmt.Errorf("the benchmark cannot resolve the manager's variable %s", variable.Name)
		}
		value = strings.NewReplacer(references...).Replace(value)
		env, references = append(env, variable.Name+"="+value), append(references, "$("+variable.Name+")", value)
	}
	for _, arg := range append(container.Command[1:], container.Args...) {
		args = append(args, strings.NewReplacer(references...).Replace(arg))
	}
	return args, env, nil
}

func (m *manager) wait(context.Context) error {
	return errors.Join(errors.New("the manager has exited"), m.cmd.Wait(), m.log.Close())
}

// working says whether the manager leads and has filled its caches.
func (m *manager) working(context.Context) (bool, error) {
	log, err := os.ReadFile(m.log.Name())
	return bytes.Contains(log, []byte("Starting workers")), err
}

func (m *manager) logTail() []byte {
	log, _ := os.ReadFile(m.log.Name()) // It only adds to an error.
	return log[max(0, len(log)-2000):]
}

func (m *manager) peakMiB() (float64, error) {
	process, err := procfs.NewProc(m.cmd.Process.Pid)
	if err != nil {
		return 0, err
	}
	status, err := process.NewStatus()
	return float64(status.VmHWM) / mib, err
}

func (m *manager) read(ctx context.Context) (reading, error) {
	families, err := m.scrape(ctx)
	if err != nil {
		return reading{}, fmt.Errorf("read the manager's metrics: %w", err)
	}
	value := func(name string) float64 {
		if len(families[name]) == 0 {
			err = fmt.Errorf("the manager has no metric %s", name)
			return 0
		}
		return families[name][0].GetGauge().GetValue() + families[name][0].GetCounter().GetValue()
	}
	r := reading{
		reconciles: tally{}, cpuSeconds: value("process_cpu_seconds_total"), goroutines: value("go_goroutines"),
		residentMiB: value("process_resident_memory_bytes") / mib, heapAfterLastGCMiB: value("go_gc_heap_live_bytes") / mib,
	}
	for _, metric := range families["controller_runtime_reconcile_total"] {
		var labels []string
		for _, label := range metric.GetLabel() {
			labels = append(labels, label.GetValue())
		}
		if count := metric.GetCounter().GetValue(); count > 0 {
			r.reconciles[strings.Join(labels, " ")] = count
		}
	}
	return r, err
}

func (m *manager) scrape(ctx context.Context) (map[string][]*dto.Metric, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+m.metricsAddress+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	families := map[string][]*dto.Metric{}
	for body := bufio.NewReader(response.Body); ; {
		var family dto.MetricFamily
		if err := protodelim.UnmarshalFrom(body, &family); errors.Is(err, io.EOF) {
			return families, nil
		} else if err != nil {
			return nil, err
		}
		families[family.GetName()] = family.GetMetric()
	}
}
