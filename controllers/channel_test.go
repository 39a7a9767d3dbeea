//go:build envtest

package controllers_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Transports for fake runners, which never make an adapter. The API admits only the drivers that it knows.
var (
	sharedChannel   = registered(transport.Factory{Driver: "relay", Channel: "test-shared"})
	servedChannel   = registered(transport.Factory{Driver: "relay", Channel: "test-served", Isolated: true, Server: &transport.Server{}})
	nodeChannel     = registered(transport.Factory{Driver: "relay", Channel: "test-node", Server: &transport.Server{Packages: []nodepkg.Package{{Name: "server"}}}})
	leasedChannel   = registered(transport.Factory{Driver: "live", Channel: "test-leased", Live: true, CredentialKind: canary.Kind()})
	unreadyForFlows = registered(transport.Factory{Driver: "live", Channel: "test-unready", CredentialKind: canary.Kind(), ModuleFlows: true, Code: transport.Code{New: newNoAdapter}})
)

func newNoAdapter(context.Context, transport.Options) (transport.Adapter, error) {
	return nil, errors.ErrUnsupported
}

func registered(factory transport.Factory) v1alpha1.Transport {
	transport.Register(factory)
	return v1alpha1.Transport{Driver: factory.Driver, Channel: factory.Channel}
}

func specOn(channel v1alpha1.Transport, definitions ...string) v1alpha1.QASuiteSpec {
	spec := v1alpha1.QASuiteSpec{Sources: inline(definitions...), Concurrency: 2}
	spec.Transport = channel
	return spec
}

func (w *world) allLabs() []v1alpha1.QALab {
	var list v1alpha1.QALabList
	if err := admin.List(w.ctx, &list, client.InNamespace(w.namespace)); err != nil && w.ctx.Err() == nil {
		w.t.Error(err)
	}
	return list.Items
}

func TestAnIsolatedChannelRunsTwoLabsAtOnce(t *testing.T) {
	w, gate := newWorld(t), make(chan struct{})
	w.script = passAfter(gate)
	w.startManager().apply(specOn(servedChannel, definition("a", isolated), definition("b", isolated)))
	w.awaitStart(2)
	close(gate)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
}

func TestAChannelThatIsNotIsolatedServesOneLabThroughItsTeardown(t *testing.T) {
	w, gate := newWorld(t), make(chan struct{})
	w.beforeStage = func(_ string, stage labapi.Stage) {
		if stage == labapi.Release {
			select {
			case <-gate:
			case <-w.ctx.Done():
			}
		}
	}
	w.script = func(c call) labapi.Outcome {
		var list corev1.PodList
		if admin.List(w.ctx, &list, client.InNamespace(w.namespace)) == nil &&
			slices.ContainsFunc(list.Items, func(pod corev1.Pod) bool { return pod.Labels[v1alpha1.LabelLab] != c.runner.lab }) {
			t.Errorf("%s ran beside another lab's pods", c.id)
		}
		return pass(c)
	}
	w.startManager().apply(specOn(sharedChannel, definition("a", isolated), definition("b", isolated)))
	first := w.awaitStart(1)
	w.await("the teardown", func() bool {
		return slices.ContainsFunc(w.allLabs(), func(lab v1alpha1.QALab) bool { return lab.Status.StopProof != "" })
	})

	other := &v1alpha1.QAScenario{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "other"}}
	other.Spec.Definition, other.Spec.Transport = definition("other"), sharedChannel
	w.must(admin.Create(w.ctx, other))
	w.await("the other run to wait", func() bool {
		w.must(admin.Get(w.ctx, w.key("other"), other))
		return len(other.Status.Labs) == 1 && other.Status.Labs[0].Reason == verdict.ReasonWaitingForChannel
	})
	w.expect(other.Status.RunStatus, v1alpha1.PhaseRunning, verdict.ReasonWaitingForChannel, "one at a time", first)
	if labs := w.allLabs(); len(labs) != 2 {
		t.Errorf("there are %d labs, want the suite's first and the other run's", len(labs))
	}

	close(gate)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	if ids, _ := w.started(); !slices.Equal(ids, []string{"a", "other", "b"}) {
		t.Errorf("the order was %v", ids)
	}
}

func TestTheChannelServerOutlivesTheGatewayAndItsLossIsAnError(t *testing.T) {
	w := newWorld(t)
	server := func(lab string) (*corev1.Pod, error) {
		pod := &corev1.Pod{}
		return pod, admin.Get(w.ctx, w.key(pods.Name(lab, pods.Server)), pod)
	}
	atCapture := make(chan bool, 8)
	w.beforeStage = func(lab string, stage labapi.Stage) {
		if stage == labapi.Capture {
			pod, err := server(lab)
			atCapture <- err == nil && pod.DeletionTimestamp == nil
		}
	}
	w.script = func(c call) labapi.Outcome {
		if c.id == "a" {
			return pass(c)
		}
		return hang(c)
	}
	spec := specOn(servedChannel, definition("a", isolated), definition("b", isolated))
	spec.Concurrency = 1
	w.startManager().apply(spec)
	w.node.exitedIn(pods.Name(w.awaitStart(2), pods.Server), pods.Server)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonContainerExited, "container crabline", "1 of 2 passed")
	if !<-atCapture {
		t.Error("the server's pod did not last until the capture")
	}
	w.expectNothingLeft()
}

func TestLanesThatCannotWorkAreRefusedBeforeLeasing(t *testing.T) {
	const module = "{title: A module, scenario: {id: a, surface: dm}, flow: {module: ./flows.js, call: run}}"
	pool := &v1alpha1.Credentials{Source: "pool"}
	for name, test := range map[string]struct {
		channel     v1alpha1.Transport
		credentials *v1alpha1.Credentials
		definition  string
		words       []string
	}{
		"module flows without prepareFlow": {unreadyForFlows, pool, definition("a"), []string{"has no prepareFlow"}},
		"a module flow on another lane":    {leasedChannel, pool, module, []string{"is a module flow"}},
		"a live scenario on a local server": {
			servedChannel, pool, definition("a", "execution: {config: {requiredChannelDriver: live}}"), []string{"needs transport driver live"},
		},
		"a live lane with no credentials": {leasedChannel, nil, definition("a"), []string{"needs a telegram account", "spec.credentials.source"}},
		"another kind of account":         {leasedChannel, &v1alpha1.Credentials{Source: "pool", Kind: "slack"}, definition("a"), []string{"is slack", "needs telegram"}},
		"no image for the server":         {nodeChannel, nil, definition("a"), []string{"--servers-image"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).startManager()
			spec := specOn(test.channel, test.definition)
			spec.Select.IDs, spec.Credentials = v1alpha1.Names{"a"}, test.credentials.DeepCopy()
			if test.channel == servedChannel {
				spec.Credentials.Kind = canary.Kind()
			}
			w.apply(spec)
			// The pool is empty, so a lab that asked for a lease would wait and then name the credential.
			status := w.finished(1).Status.RunStatus
			w.expect(status, v1alpha1.PhaseError, runstatus.CauseOf(&status).Reason, test.words...)
			if created := w.node.podsCreated(); len(created) > 0 {
				t.Errorf("pods were started: %v", created)
			}
		})
	}
}
