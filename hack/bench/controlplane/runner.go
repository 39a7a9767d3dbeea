package controlplane

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/standin"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// runner is a stand-in whose node reports the Gateway's exit.
type runner struct {
	*standin.Runner
	node           *node
	pod            *corev1.Pod
	ip             string
	server         *http.Server
	gatewayStopped atomic.Bool
}

func (r *runner) Teardown(ctx context.Context, stage labapi.Stage) error {
	err := r.Runner.Teardown(ctx, stage)
	if stage == labapi.StopGateway {
		r.gatewayStopped.Store(true)
		select {
		case r.node.exits <- event.GenericEvent{Object: r.pod}:
		case <-ctx.Done():
		}
	}
	return err
}

func (n *node) startRunner(ctx context.Context, pod *corev1.Pod, ip string) error {
	var keys map[string][]byte
	err := await(ctx, "the pod's Secret", func(ctx context.Context) (found bool, err error) {
		keys, err = standin.Keys(ctx, n.admin, pod)
		return err == nil, client.IgnoreNotFound(err)
	})
	if err != nil {
		return err
	}
	r := &runner{Runner: standin.NewRunner(ctx, standin.Script{Accept: n.accept}), node: n, pod: pod.DeepCopy(), ip: ip}
	if r.server, err = standin.Serve(ip, pods.Port, keys[string(labapi.RoleRunner)], labapi.Handler(r)); err != nil {
		return err
	}
	n.runners.Store(client.ObjectKeyFromObject(pod), r)
	n.labs.Add(1)
	return nil
}

func (n *node) accept(attempt labapi.Attempt, running []string) (standin.Work, error) {
	if len(running) > 0 {
		n.fail(fmt.Errorf("a lab was given %s while it ran %v", attempt.ID, running))
	}
	n.attempts.Add(1)
	return func(context.Context) labapi.Outcome {
		if n.failFirst.Load() && attempt.Definition == definition(0) {
			return standin.Outcome(attempt, verdict.Failed, verdict.ReasonStepFailed, "expected the token")
		}
		return standin.Outcome(attempt, verdict.Passed, "", "")
	}, nil
}

func (n *node) runner(pod client.ObjectKey) *runner {
	stored, _ := n.runners.Load(pod)
	r, _ := stored.(*runner)
	return r
}

func (n *node) stopRunner(pod client.ObjectKey) {
	if stored, found := n.runners.LoadAndDelete(pod); found {
		stored.(*runner).Drain()
		_ = stored.(*runner).server.Close()
	}
}
