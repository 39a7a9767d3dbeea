# kube-api-linter's settings. The linters that it enables by default run too.
linters:
  enable: [maxlength, statusoptional, statussubresource]
  disable:
    - nodurations # Times are metav1.Duration throughout the spec.
    - nonpointerstructs # It is for built-in types, not CRDs.
    - optionalfields # It asks for pointers. Here an unset field means its zero value, and its doc says so.
lintersConfig:
  conditions: {isFirstField: Ignore, useProtobuf: Ignore, usePatchStrategy: Ignore}
  defaults: {preferredDefaultMarker: "kubebuilder:default"}
