//go:build envtest

package controllers_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

func TestAnotherPolicyInTheNamespaceOpensALabAndStatusSaysSo(t *testing.T) {
	w := newWorld(t)
	given := make(chan labapi.Confinement, 2)
	w.script = func(c call) labapi.Outcome {
		confinement := c.config().Confinement
		given <- confinement
		w.await("the lab's status", func() bool {
			confined := w.suite().Status.Gateway.Confined
			return confined != nil && *confined == (confinement.Open == "")
		})
		return pass(c)
	}
	meta := metav1.ObjectMeta{Namespace: w.namespace, Name: "theirs"}
	w.must(admin.Create(w.ctx, &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"openclaw.json": "{}"}}))
	spec := specOf("a")
	spec.Gateway.ConfigFrom = &v1alpha1.ConfigSource{ConfigMap: &v1alpha1.LocalReference{Name: meta.Name}}
	w.startManager().apply(spec)
	w.finished(1)
	if got := <-given; got.Open != "" || !strings.HasSuffix(got.Probe, ":8445") {
		t.Errorf("with only its own policy the lab was told %+v", got)
	}

	w.must(admin.Create(w.ctx, &networkingv1.NetworkPolicy{ObjectMeta: meta, Spec: networkingv1.NetworkPolicySpec{
		Egress: []networkingv1.NetworkPolicyEgressRule{{}},
	}}))
	w.edit(func(suite *v1alpha1.QASuite) { suite.Spec.Sources = specOf("b").Sources })
	confined := w.finished(2).Status.Gateway.Confined
	if got := <-given; !strings.Contains(got.Open, "NetworkPolicy theirs") || confined == nil || *confined {
		t.Errorf("the lab was told %+v, and confined is %v", got, confined)
	}
}
