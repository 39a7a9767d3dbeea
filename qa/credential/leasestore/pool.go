package leasestore

import (
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The label and annotations of a pool entry.
const (
	// LabelKind makes a Secret a pool entry of that kind. Its keys are the payload's fields.
	LabelKind = prefix + "credential-kind"
	// AnnotationNamespaces lists the namespaces that may lease the entry, separated by commas or white space.
	AnnotationNamespaces = prefix + "namespaces"
	// AnnotationNote is free text for people.
	AnnotationNote = prefix + "note"
)

// Namespaces lists the namespaces that may lease a credential. "*" means all, and an empty list means none.
type Namespaces []string

// ParseNamespaces reads names that are separated by commas or white space.
func ParseNamespaces(text string) Namespaces {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Admit says whether a namespace is one of them.
func (n Namespaces) Admit(namespace string) bool {
	return slices.Contains(n, namespace) || slices.Contains(n, "*")
}

// Entry is a credential of the pool. People or GitOps write it, and the manager never does.
type Entry struct {
	Name       string
	Kind       string
	Namespaces Namespaces
	Note       string
	// Fields are as they were stored: not yet validated.
	Fields map[string]string
}

// EntryOf reads a Secret that has LabelKind.
func EntryOf(secret *corev1.Secret) Entry {
	entry := Entry{
		Name: secret.Name, Kind: secret.Labels[LabelKind], Note: secret.Annotations[AnnotationNote],
		Namespaces: ParseNamespaces(secret.Annotations[AnnotationNamespaces]), Fields: map[string]string{},
	}
	for field, value := range secret.Data {
		entry.Fields[field] = string(value)
	}
	return entry
}

// Secret returns the entry as it is stored in the operator's namespace.
func (e Entry) Secret(namespace string) *corev1.Secret {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: e.Name, Labels: map[string]string{LabelKind: e.Kind},
			Annotations: map[string]string{AnnotationNamespaces: strings.Join(e.Namespaces, ",")},
		},
		Data: map[string][]byte{},
	}
	if e.Note != "" {
		secret.Annotations[AnnotationNote] = e.Note
	}
	for field, value := range e.Fields {
		secret.Data[field] = []byte(value)
	}
	return secret
}
