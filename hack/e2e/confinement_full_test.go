//go:build e2e && full

package e2e

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestALabsOwnPodsShowWhetherItIsConfined(t *testing.T) {
	const asksThePlugin = `
title: The plugin runs only where it is confined
scenario: {id: plugin, surface: dm}
flow: {steps: [{name: asks, actions: [{assert: "JSON.stringify((await env.gateway.call('health', {})).plugins.loaded).includes('harbour') === WANT"}]}]}`
	const letsOut = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: theirs}, spec: {podSelector: {}, egress: [{to: [{podSelector: {}}]}]}}`
	run := func(t *testing.T, confined bool, why string, change func(*space)) {
		s := newSpace(t)
		s.kubectl("create", "configmap", "plugin", "--from-file=qa/openclaw/userconfig/testdata/plugin")
		want := map[bool]string{true: "true", false: "false"}[confined]
		s.apply(suiteOf("gateway: {plugins: [{configMap: {name: plugin}}]}", strings.Replace(asksThePlugin, "WANT", want, 1)))
		change(s)
		status := s.finished("suite").RunStatus
		s.expect(status, v1alpha1.PhasePassed, "Passed")
		s.expectWords("status.untested", strings.Join(status.Untested, "\n"), why)
		if got := status.Gateway.Confined; got == nil || *got != confined {
			t.Errorf("status.gateway is %+v", status.Gateway)
		}
	}
	t.Run("by default", func(t *testing.T) { run(t, true, "", func(*space) {}) })
	t.Run("beside a policy that lets it out", func(t *testing.T) {
		run(t, false, "NetworkPolicy theirs", func(s *space) { s.apply(letsOut) })
	})
	// With its policy gone, the pod is as it would be on a network that enforces none.
	t.Run("with no policy in force", func(t *testing.T) {
		run(t, false, "reached a port", func(s *space) {
			s.await("the lab's pods", func() bool { return strings.Count(s.kubectl("get", "pods", "-o", "name"), "pod/") == 2 })
			s.kubectl("delete", "networkpolicies", "-l", v1alpha1.LabelLab)
		})
	})
}
