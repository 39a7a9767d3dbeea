package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (v *visit) configure(ctx context.Context) error {
	config, err := v.runnerConfig(ctx)
	if lost, ok := errors.AsType[*verdict.Failure](err); ok {
		v.fail(causeOf(lost))
		return nil
	} else if err != nil {
		return err
	}
	if pods.Leases(v.lab) {
		if given, err := v.handOver(ctx); !given {
			return err
		}
	}
	if err := v.runner.Configure(ctx, config); err != nil {
		return fmt.Errorf("configure the runner: %w", err)
	}
	return nil
}

// runnerConfig returns a *verdict.Failure if the run's inputs have gone.
func (v *visit) runnerConfig(ctx context.Context) (config labapi.Config, err error) {
	spec, setup := v.lab.Spec, pods.SetupOf(v.lab)
	config = labapi.Config{
		Provider:    spec.Provider.Mode,
		Model:       spec.Provider,
		Driver:      spec.Transport.Driver,
		Channel:     spec.Transport.Channel,
		Endpoint:    spec.Transport.Endpoint,
		Adapter:     spec.Transport.Adapter,
		ConfigPatch: spec.Gateway.ConfigPatch,
		Entrypoint:  spec.Gateway.Entrypoint,
		Setup:       json.RawMessage(spec.Setup),
		Peers:       map[labapi.Role]string{},
		Tests:       prepare.Tests(spec.Tests),
	}
	for part, role := range map[string]labapi.Role{pods.Provider: labapi.RoleProvider, pods.Server: labapi.RoleServer, pods.Checkout: labapi.RoleCheckout} {
		if pod := v.pods[part]; pod != nil {
			config.Peers[role] = address(pod, pods.Port)
		}
	}
	if config.Inputs, err = v.Inputs.Load(ctx, v.lab, setup.Baseline); err != nil {
		return config, err
	}
	if spec.Rehearsal != nil {
		config.Baseline = &labapi.Baseline{ConfigPatch: spec.Rehearsal.Baseline.ConfigPatch}
		if config.Baseline.Inputs, err = v.Inputs.Load(ctx, v.lab, true); err != nil {
			return config, err
		}
	}
	config.Confinement, err = v.confinement(ctx, config.HasUsersFiles(setup.HoldsUsersOwn()))
	return config, err
}

func address(pod *corev1.Pod, port int) string {
	return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(port))
}
