// Package children names, labels and finds the objects that are made for a run.
// Names are deterministic, so that a create repeated from a stale cache is harmless.
package children

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// The kinds that own a run.
const (
	KindSuite    = "QASuite"
	KindScenario = "QAScenario"
)

// Scope is one run of a suite, or of a scenario on its own.
type Scope struct {
	Namespace string
	Owner     metav1.OwnerReference
	Run       int64
}

// ScopeFor returns the scope of an owner's run.
func ScopeFor(owner metav1.Object, kind string, number int64) Scope {
	return Scope{Namespace: owner.GetNamespace(), Owner: *metav1.NewControllerRef(owner, v1alpha1.GroupVersion.WithKind(kind)), Run: number}
}

// ScopeOf returns the run that a child was made for; ok is false if it has no owner.
func ScopeOf(child metav1.Object) (scope Scope, ok bool) {
	owner := metav1.GetControllerOf(child)
	if owner == nil || owner.APIVersion != v1alpha1.GroupVersion.String() {
		return Scope{}, false
	}
	return Scope{Namespace: child.GetNamespace(), Owner: *owner, Run: RunOf(child)}, true
}

// RunOf returns the number of the run that a child was made for.
func RunOf(child metav1.Object) int64 {
	number, _ := strconv.ParseInt(child.GetLabels()[v1alpha1.LabelRun], 10, 64)
	return number
}

// Labels select the run's children.
func (s Scope) Labels() map[string]string {
	labels := map[string]string{v1alpha1.LabelOwner: string(s.Owner.UID), v1alpha1.LabelRun: strconv.FormatInt(s.Run, 10)}
	if s.Owner.Kind == KindSuite {
		labels[v1alpha1.LabelSuite] = s.Owner.Name
	}
	return labels
}

// Meta returns the metadata of a child.
func (s Scope) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: s.Namespace, Labels: s.Labels(), OwnerReferences: []metav1.OwnerReference{s.Owner}}
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Name returns <owner>-<hint>-<hash>, which is unique to the run and the key and short enough for a label.
func (s Scope) Name(hint string, key ...any) string {
	readable := fmt.Sprintf("%.20s-%.30s", s.Owner.Name, hint)
	readable = strings.Trim(notInName.ReplaceAllString(strings.ToLower(readable), "-"), "-")
	return readable + "-" + runstatus.Hash(fmt.Sprintln(s.Owner.UID, s.Run, hint, key))[:8]
}

// Delete deletes exactly this object, and not a later one with its name. One that has gone is no error.
func Delete(ctx context.Context, c client.Writer, object client.Object, options ...client.DeleteOption) error {
	if object.GetDeletionTimestamp() != nil && len(options) == 0 {
		return nil
	}
	options = append(options, client.Preconditions{UID: new(object.GetUID())})
	if err := client.IgnoreNotFound(c.Delete(ctx, object, options...)); err != nil {
		return fmt.Errorf("delete %s: %w", object.GetName(), err)
	}
	return nil
}
