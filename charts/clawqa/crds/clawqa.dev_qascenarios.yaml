---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: qascenarios.clawqa.dev
spec:
  group: clawqa.dev
  names:
    categories:
    - clawqa
    kind: QAScenario
    listKind: QAScenarioList
    plural: qascenarios
    shortNames:
    - qasc
    singular: qascenario
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .status.step
      name: Step
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          QAScenario runs one scenario in a lab and holds its verdict.
          A QASuite makes one for each scenario that it selects; one that is applied on its own runs too.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says which scenario to run, and in what lab.
            properties:
              checkout:
                description: |-
                  checkout is the scenario's repoRoot, which a vitest, playwright or script scenario needs.
                  Unset means a small fixture tree.
                properties:
                  ref:
                    description: |-
                      ref is a branch, a tag, a full ref name or a full commit id; unset means the default branch.
                      A run resolves it once.
                    maxLength: 256
                    pattern: ^\S+$
                    type: string
                  secretRef:
                    description: |-
                      secretRef names a Secret in this namespace. For HTTP its keys are username and password, or bearerToken,
                      and optionally ca.crt, tls.crt and tls.key. For SSH they are identity, known_hosts and optionally password.
                    properties:
                      name:
                        description: name of the object.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  url:
                    description: url is https://host/path, http://host/path, ssh://user@host/path
                      or user@host:path. It holds no credentials.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be https://host/path, http://host/path, ssh://user@host/path
                        or user@host:path; credentials go in the Secret that secretRef
                        names
                      rule: self.matches(r'^(https?://[^@/?#\s]+(/[^?#\s]*)?|ssh://([^:@/\s]+@)?[^@/\s]+/\S+|[\w.-]+@[\w.-]+:\S+)$')
                required:
                - url
                type: object
              credentials:
                description: credentials makes each lab lease a chat account, whatever
                  its transport. Whoever can lease one can read it.
                properties:
                  kind:
                    description: kind is the chat service. Unset means the one that
                      the transport needs.
                    enum:
                    - buzz
                    - custom
                    - discord
                    - slack
                    - telegram
                    - whatsapp
                    type: string
                  secretRef:
                    description: |-
                      secretRef names a Secret in this namespace with the kind's OPENCLAW_QA_* keys.
                      A change to their values starts a new run.
                    properties:
                      name:
                        description: name of the object.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  source:
                    description: source is pool for the operator's labelled Secrets,
                      convex for its broker, or secret for one of your own.
                    enum:
                    - secret
                    - pool
                    - convex
                    type: string
                required:
                - source
                type: object
                x-kubernetes-validations:
                - message: 'secretRef goes with source: secret, and with no other'
                  rule: (self.source == 'secret') == has(self.secretRef)
              definition:
                description: definition is the text of a scenario file.
                maxLength: 262144
                minLength: 1
                type: string
              egress:
                description: |-
                  egress lists what a lab's pods may reach besides each other, as NetworkPolicy egress rules.
                  By default a Gateway reaches nothing else, not even DNS.
                items:
                  description: EgressRule allows traffic that matches both its destinations
                    and its ports, as in a NetworkPolicy.
                  properties:
                    ports:
                      description: ports lists the destination ports; empty means
                        all of them.
                      items:
                        description: EgressPort is a port or a range of ports.
                        properties:
                          endPort:
                            description: endPort makes a range that starts at port.
                            format: int32
                            maximum: 65535
                            minimum: 1
                            type: integer
                          port:
                            anyOf:
                            - type: integer
                            - type: string
                            description: port is a number, or the name of a pod's
                              port; unset means every port.
                            maxLength: 15
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a name or a number from 1 to 65535
                              rule: type(self) in [string] || (self >= 1 && self <=
                                65535)
                          protocol:
                            description: protocol is TCP, the default, UDP or SCTP.
                            enum:
                            - TCP
                            - UDP
                            - SCTP
                            type: string
                        type: object
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    to:
                      description: to lists the destinations; empty means anywhere.
                      items:
                        description: EgressPeer is a range of addresses or a set of
                          pods.
                        properties:
                          ipBlock:
                            description: ipBlock is a range of addresses.
                            properties:
                              cidr:
                                description: cidr is the range, such as 203.0.113.0/24.
                                maxLength: 64
                                type: string
                                x-kubernetes-validations:
                                - message: must be a CIDR, such as 203.0.113.0/24
                                  rule: isCIDR(self)
                              except:
                                description: except lists ranges inside cidr that
                                  stay closed.
                                items:
                                  type: string
                                maxItems: 32
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - cidr
                            type: object
                          namespaceSelector:
                            description: namespaceSelector selects namespaces by label;
                              unset means this namespace.
                            properties:
                              matchExpressions:
                                description: matchExpressions is a list of label selector
                                  requirements. The requirements are ANDed.
                                items:
                                  description: |-
                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                    relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector
                                        applies to.
                                      type: string
                                    operator:
                                      description: |-
                                        operator represents a key's relationship to a set of values.
                                        Valid operators are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: |-
                                        values is an array of string values. If the operator is In or NotIn,
                                        the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                        the values array must be empty. This array is replaced during a strategic
                                        merge patch.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: |-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                  map is equivalent to an element of matchExpressions, whose key field is "key", the
                                  operator is "In", and the values array contains only "value". The requirements are ANDed.
                                type: object
                            type: object
                            x-kubernetes-map-type: atomic
                          podSelector:
                            description: podSelector selects pods by label; unset
                              means every pod of the selected namespaces.
                            properties:
                              matchExpressions:
                                description: matchExpressions is a list of label selector
                                  requirements. The requirements are ANDed.
                                items:
                                  description: |-
                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                    relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector
                                        applies to.
                                      type: string
                                    operator:
                                      description: |-
                                        operator represents a key's relationship to a set of values.
                                        Valid operators are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: |-
                                        values is an array of string values. If the operator is In or NotIn,
                                        the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                        the values array must be empty. This array is replaced during a strategic
                                        merge patch.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: |-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                  map is equivalent to an element of matchExpressions, whose key field is "key", the
                                  operator is "In", and the values array contains only "value". The requirements are ANDed.
                                type: object
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                        x-kubernetes-validations:
                        - message: give either ipBlock or selectors
                          rule: has(self.ipBlock) != (has(self.podSelector) || has(self.namespaceSelector))
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              gateway:
                default: {}
                description: gateway is the OpenClaw Gateway under test.
                properties:
                  configFrom:
                    description: configFrom is your openclaw.json. Its secrets are
                      stripped, and the lab replaces its endpoints.
                    properties:
                      channel:
                        description: |-
                          channel is the channel whose policies the lab tests. Unset means the transport's channel if the config has it,
                          and otherwise the config's first in alphabetical order.
                        maxLength: 63
                        type: string
                      configMap:
                        description: configMap names a ConfigMap in this namespace.
                        properties:
                          name:
                            description: name of the object.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                      key:
                        description: key holds the config. Unset means openclaw.json,
                          or else the only key.
                        maxLength: 253
                        type: string
                      secret:
                        description: secret names a Secret in this namespace.
                        properties:
                          name:
                            description: name of the object.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: exactly one of the fields in [configMap secret] must
                        be set
                      rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0) == 1
                  configPatch:
                    description: |-
                      configPatch is YAML or JSON text that is merged into the Gateway's openclaw.json before it starts.
                      Maps merge, and null removes a key.
                    maxLength: 131072
                    type: string
                  env:
                    description: env holds extra environment variables for the Gateway.
                      They are stored in the clear, so keep secrets out.
                    items:
                      description: EnvVar is one environment variable.
                      properties:
                        name:
                          description: name of the variable.
                          maxLength: 256
                          pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                          type: string
                        value:
                          description: value of the variable; empty if unset.
                          maxLength: 8192
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  image:
                    description: image is the Gateway's image, which runs unmodified.
                      It defaults to the manager's --gateway-image.
                    maxLength: 512
                    pattern: ^\S+$
                    type: string
                  installDir:
                    default: /app
                    description: installDir is the directory of the image that holds
                      openclaw.mjs.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: must be an absolute path
                      rule: self.startsWith('/')
                  plugins:
                    description: plugins are your own plugins. A Gateway that fails
                      to load one runs no scenario.
                    items:
                      description: PluginSource is one plugin.
                      properties:
                        configMap:
                          description: configMap names a ConfigMap in this namespace
                            whose keys are the plugin's files, or the tarball from
                            `npm pack`.
                          properties:
                            name:
                              description: name of the object.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                        id:
                          description: id is the id of the plugin at path.
                          maxLength: 128
                          type: string
                        path:
                          description: path is the plugin's absolute directory in
                            the Gateway's image.
                          maxLength: 256
                          type: string
                        secret:
                          description: secret names a Secret in this namespace, whose
                            keys are read as a ConfigMap's are.
                          properties:
                            name:
                              description: name of the object.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: id goes with path
                        rule: has(self.path) == has(self.id)
                      - message: exactly one of the fields in [configMap secret path]
                          must be set
                        rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0)+(has(self.path)?1:0)
                          == 1
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  pluginsImage:
                    description: |-
                      pluginsImage holds the channel plugins that image lacks, and must be made for its version of OpenClaw.
                      It defaults to the manager's --plugins-image.
                    maxLength: 512
                    pattern: ^\S+$
                    type: string
                  resources:
                    description: resources of the Gateway's container. With none given,
                      it requests 500m of CPU and 1536Mi of memory, and has no limit.
                    properties:
                      limits:
                        description: limits are what the container may use at most.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu in cores, such as 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage in bytes, such as 1Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory in bytes, such as 2Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                      requests:
                        description: requests are what the scheduler reserves.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu in cores, such as 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage in bytes, such as 1Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory in bytes, such as 2Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                    type: object
                  workspaceFrom:
                    description: workspaceFrom puts files, such as AGENTS.md and skills,
                      in the default agent's workspace.
                    items:
                      description: WorkspaceSource is a set of files for the workspace.
                      properties:
                        configMap:
                          description: |-
                            configMap names a ConfigMap in this namespace whose keys are files. A double underscore in a key stands for
                            a slash, and a key that ends in .tgz or .tar.gz is unpacked.
                          properties:
                            name:
                              description: name of the object.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                        path:
                          description: path is the directory of the workspace that
                            gets the files, such as skills/weather. Unset means its
                            root.
                          maxLength: 256
                          type: string
                        secret:
                          description: secret names a Secret in this namespace, whose
                            keys are read as a ConfigMap's are.
                          properties:
                            name:
                              description: name of the object.
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: exactly one of the fields in [configMap secret] must
                          be set
                        rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0) ==
                          1
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              id:
                description: id names a built-in scenario. `clawqa list` shows them.
                maxLength: 253
                pattern: ^\S+$
                type: string
              keep:
                description: |-
                  keep holds on to a lab's runtime, scrubbed of credentials, for inspection. Unset, only a lab with a credential
                  keeps it, for an hour after a failed teardown. Changing it starts no new run.
                properties:
                  for:
                    default: 1h
                    description: for is how long a runtime stays, such as 30m. Only
                      the latest three of a suite are kept.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                    x-kubernetes-validations:
                    - message: must be positive, and at most 168h
                      rule: duration(self) > duration('0s') && duration(self) <= duration('168h')
                  when:
                    default: Failed
                    description: when is TeardownFailed; Failed, which adds labs in
                      which a scenario did not pass; or Always.
                    enum:
                    - TeardownFailed
                    - Failed
                    - Always
                    type: string
                type: object
              patches:
                description: |-
                  patches are inline kustomize patches on a lab's pods, which go by the names "gateway", "provider", "crabline" and "checkout".
                  A patched pod must still meet the restricted Pod Security Standard, have no API token, and keep clawqa's
                  containers, commands, labels, finalizers, restartPolicy, process isolation and private volumes.
                items:
                  description: Patch is one kustomize patch.
                  properties:
                    patch:
                      description: patch is a strategic merge patch or a JSON 6902
                        patch, as YAML or JSON text.
                      maxLength: 32768
                      minLength: 1
                      type: string
                    target:
                      description: target selects the pods to patch. Without it, a
                        strategic merge patch goes to the pod that it names.
                      properties:
                        kind:
                          description: kind is always Pod.
                          enum:
                          - Pod
                          type: string
                        name:
                          description: name is the pod to patch; unset means all of
                            them.
                          enum:
                          - gateway
                          - provider
                          - crabline
                          - checkout
                          type: string
                      type: object
                  required:
                  - patch
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              pod:
                description: pod holds scheduling settings and metadata for every
                  pod of a lab.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: annotations are added to the pods.
                    maxProperties: 32
                    type: object
                  imagePullSecrets:
                    description: imagePullSecrets name Secrets in this namespace that
                      hold registry credentials.
                    items:
                      description: LocalReference names an object in the same namespace.
                      properties:
                        name:
                          description: name of the object.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  labels:
                    additionalProperties:
                      type: string
                    description: labels are added to the pods. The prefix clawqa.dev/
                      is reserved.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: the prefix clawqa.dev/ is reserved
                      rule: self.all(key, !key.startsWith('clawqa.dev/'))
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: nodeSelector holds the labels that a node must have.
                    maxProperties: 32
                    type: object
                  priorityClassName:
                    description: priorityClassName is the pods' PriorityClass.
                    maxLength: 253
                    type: string
                  tolerations:
                    description: tolerations let the pods run on tainted nodes.
                    items:
                      description: Toleration tolerates the taints that it matches.
                      properties:
                        effect:
                          description: effect of the taint; empty matches every effect.
                          enum:
                          - ""
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          type: string
                        key:
                          description: key of the taint; empty, with the operator
                            Exists, matches every taint.
                          type: string
                        operator:
                          description: operator is Equal, the default, or Exists.
                          enum:
                          - Equal
                          - Exists
                          type: string
                        tolerationSeconds:
                          description: tolerationSeconds is how long a NoExecute taint
                            is tolerated; unset means for ever.
                          format: int64
                          type: integer
                        value:
                          description: value of the taint, for the operator Equal.
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              provider:
                default: {}
                description: provider is the model that the Gateway talks to.
                properties:
                  alternateModel:
                    description: alternateModel is the one that scenarios switch to.
                      Once model is set, it defaults to that.
                    maxLength: 256
                    type: string
                  api:
                    description: api is the protocol that the models speak. It defaults
                      to the vendor's own, or else openai-completions.
                    enum:
                    - openai-responses
                    - openai-completions
                    - anthropic-messages
                    type: string
                  baseURL:
                    description: |-
                      baseURL is the root of the vendor's API, such as http://vllm.models.svc:8000/v1. The vendors openai and
                      anthropic have a default.
                    maxLength: 512
                    type: string
                  chaos:
                    description: chaos makes aimock fail or delay requests at random.
                    properties:
                      disconnectPercent:
                        description: disconnectPercent is the chance that the connection
                          is dropped with no answer.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      errorPercent:
                        description: errorPercent is the chance of status 500.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      latency:
                        description: latency delays every answer, by at most 30s.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be between 0s and 30s
                          rule: duration(self) >= duration('0s') && duration(self)
                            <= duration('30s')
                      malformedPercent:
                        description: malformedPercent is the chance of a body that
                          is not JSON.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      rateLimitPercent:
                        description: rateLimitPercent is the chance of status 429.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                    type: object
                  fixtures:
                    description: fixtures names a ConfigMap in which each key is an
                      AIMock fixture file, in JSON or YAML.
                    properties:
                      name:
                        description: name of the object.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  mode:
                    default: mock-openai
                    description: |-
                      mode names the provider. mock-openai is a scripted model, aimock answers from fixtures, and live-frontier
                      asks a real model.
                    enum:
                    - mock-openai
                    - aimock
                    - live-frontier
                    type: string
                  model:
                    description: model is the Gateway's default model, as vendor/name,
                      such as anthropic/claude-sonnet-5.
                    maxLength: 256
                    type: string
                  record:
                    description: record makes aimock ask the real model whatever no
                      fixture answers, and store the answers as an artifact.
                    type: boolean
                  secretRef:
                    description: |-
                      secretRef names a Secret with an API key for each vendor, under <VENDOR>_API_KEY, such as OPENAI_API_KEY.
                      Changing its content starts no new run.
                    properties:
                      name:
                        description: name of the object.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  timeout:
                    description: timeout is how long a real model may send nothing
                      before the attempt ends in Error. Unset means 2m.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be positive
                      rule: duration(self) > duration('0s')
                type: object
              rerun:
                description: rerun starts a new run whenever it changes, as a new
                  value of the clawqa.dev/rerun annotation does.
                maxLength: 256
                type: string
              retries:
                default: 0
                description: |-
                  retries is how often a scenario that fails or errors runs again, in a new lab. It also caps a file's
                  retryCount. A pass that took a retry counts as flaky.
                format: int32
                maximum: 5
                minimum: 0
                type: integer
              tests:
                description: tests is where vitest, playwright and script scenarios
                  run.
                properties:
                  env:
                    description: env holds extra environment variables. They are stored
                      in the clear, so keep secrets out.
                    items:
                      description: EnvVar is one environment variable.
                      properties:
                        name:
                          description: name of the variable.
                          maxLength: 256
                          pattern: ^[A-Za-z_][A-Za-z0-9_]*$
                          type: string
                        value:
                          description: value of the variable; empty if unset.
                          maxLength: 8192
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  image:
                    description: |-
                      image needs sh and node, and for playwright a browser. It runs as UID 1000 with a read-only root.
                      It defaults to the Gateway's image.
                    maxLength: 512
                    pattern: ^\S+$
                    type: string
                  install:
                    description: |-
                      install is a shell command that runs in the checkout before each scenario, such as `npm ci`.
                      Unset means that the image or the repository has the dependencies.
                    maxLength: 8192
                    type: string
                  resources:
                    description: resources of the container. With none given, it requests
                      500m of CPU and 512Mi of memory, and has no limit.
                    properties:
                      limits:
                        description: limits are what the container may use at most.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu in cores, such as 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage in bytes, such as 1Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory in bytes, such as 2Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                      requests:
                        description: requests are what the scheduler reserves.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu in cores, such as 500m.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage in bytes, such as 1Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory in bytes, such as 2Gi.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                    type: object
                type: object
              timeout:
                default: 1h
                description: timeout limits the whole run, such as 30m or 1h30m. A
                  run that reaches it ends in Error.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
                x-kubernetes-validations:
                - message: must be positive
                  rule: duration(self) > duration('0s')
              transport:
                default: {}
                description: transport is the chat channel between the scenarios and
                  the Gateway.
                properties:
                  adapter:
                    description: adapter is the image of the external driver.
                    properties:
                      credentialKind:
                        description: |-
                          credentialKind is the kind of account that each lab leases and gives to the adapter. Only with one may the lab
                          reach public addresses.
                        enum:
                        - buzz
                        - custom
                        - discord
                        - slack
                        - telegram
                        - whatsapp
                        type: string
                      image:
                        description: image has the adapter and its openclaw.plugin.json
                          in /adapter. With --local, it is such a directory.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      isolated:
                        description: isolated says that labs on this channel cannot
                          see each other. If not, they run one at a time.
                        type: boolean
                    required:
                    - image
                    type: object
                  channel:
                    description: channel is OpenClaw's id for the channel, such as
                      telegram. A driver that has only one needs none.
                    maxLength: 63
                    pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                    type: string
                  driver:
                    default: qa-channel
                    description: |-
                      driver names the transport. qa-channel is a synthetic channel inside the lab. crabline and relay are local
                      servers in a pod of the lab, which OpenClaw's own channel plugin talks to. live is the real service, on a leased account.
                      external is an adapter of your own.
                    enum:
                    - qa-channel
                    - crabline
                    - relay
                    - live
                    - external
                    type: string
                  endpoint:
                    description: |-
                      endpoint points the live driver and the Gateway's plugin at another server than the real service.
                      That server receives the credential, and the evidence says `live: false`.
                    maxLength: 512
                    pattern: ^(https?|wss?)://[^\s@]+$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: 'adapter goes with driver: external, and with no other'
                  rule: has(self.adapter) == (has(self.driver) && self.driver == 'external')
            type: object
            x-kubernetes-validations:
            - message: exactly one of the fields in [id definition] must be set
              rule: (has(self.id)?1:0)+(has(self.definition)?1:0) == 1
          status:
            default:
              observedGeneration: -1
              phase: Pending
            description: status holds the attempts and the verdict.
            properties:
              artifacts:
                description: artifacts says where the reports and logs are.
                properties:
                  bucket:
                    description: bucket is the run's directory in spec.artifacts.bucket.
                    type: string
                  configMaps:
                    description: configMaps is the label selector of the ConfigMaps
                      that hold them. `clawqa artifacts` unpacks these.
                    type: string
                  error:
                    description: error says why some could not be stored. It does
                      not change the verdict.
                    type: string
                type: object
              attempts:
                description: attempts lists every attempt of this run, oldest first.
                items:
                  description: Attempt is one try at a scenario, in one lab.
                  properties:
                    afterOthers:
                      description: afterOthers is true if other scenarios ran before
                        this attempt in its lab.
                      type: boolean
                    completionTime:
                      description: completionTime is when the attempt ended.
                      format: date-time
                      type: string
                    evidence:
                      description: evidence names the artifact that holds the attempt's
                        whole result and its logs, if it needed one.
                      type: string
                    failurePoint:
                      description: failurePoint says where and how the attempt went
                        wrong, so that an upgrade check can tell two failures apart.
                      properties:
                        fingerprint:
                          description: fingerprint is equal for two failures at one
                            place, with the same message and the same replies from
                            the bot.
                          type: string
                        line:
                          description: line is the line of the scenario's file at
                            which the flow stopped, if that is known.
                          format: int32
                          type: integer
                        sent:
                          description: sent counts the messages that the flow had
                            sent. It is unset if there were none, or too many to count.
                          format: int32
                          type: integer
                        step:
                          description: step counts the steps that began. It is unset
                            if none did.
                          format: int32
                          type: integer
                      type: object
                    lab:
                      description: lab is the name of the QALab.
                      type: string
                    labUID:
                      description: labUID is the UID of the QALab. The attempt runs
                        in no other.
                      type: string
                    liveChannel:
                      description: liveChannel is true if the attempt talked to a
                        real chat service.
                      type: boolean
                    message:
                      description: message is for people.
                      type: string
                    phase:
                      description: phase is Running, which includes waiting for the
                        lab to boot, and then the attempt's verdict.
                      enum:
                      - Pending
                      - Running
                      - Passed
                      - Failed
                      - Error
                      - Cancelled
                      - Skipped
                      type: string
                    posture:
                      description: |-
                        posture says what a pass proves, on a lane that states it. With user-path, a chat user's messages caused all that
                        was checked. With direct-gateway or native-approval the flow called the Gateway, and no agent chose the action.
                      type: string
                    reason:
                      description: reason is one CamelCase word for programs to match.
                      type: string
                    retiresLab:
                      description: retiresLab is true if no other scenario may follow
                        this attempt in its lab.
                      type: boolean
                    retried:
                      description: retried is true if another attempt is to follow
                        this one.
                      type: boolean
                    roundTripMs:
                      description: roundTripMs is the time from the first stimulus
                        to its answer, in milliseconds. It is unset if none was awaited.
                      format: int64
                      type: integer
                    startTime:
                      description: startTime is when the flow started.
                      format: date-time
                      type: string
                    step:
                      description: step is the step that ended the attempt, unless
                        it passed.
                      type: string
                  required:
                  - lab
                  - labUID
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              baselineGateway:
                description: baselineGateway is what it was compared with.
                properties:
                  confined:
                    description: |-
                      confined is true if its labs were shown to reach nothing outside. If it is false, whatever in your files could reach
                      outside was turned off, and untested says why and what. It is unset for a Gateway with none of your files.
                    type: boolean
                  digest:
                    description: digest of the image, as the kubelet reported it.
                    type: string
                  plugins:
                    additionalProperties:
                      type: string
                    description: plugins gives the version of each of the transport's
                      channel plugins, by id.
                    type: object
                  version:
                    description: version of OpenClaw, as the Gateway reported it.
                    type: string
                type: object
              checkouts:
                description: checkouts are the commits that the run has pinned.
                items:
                  description: Checkout records the commit that a ref stood for.
                  properties:
                    commit:
                      description: commit is the full id.
                      type: string
                    ref:
                      description: ref as it was given.
                      type: string
                    url:
                      description: url of the repository.
                      type: string
                  required:
                  - commit
                  - url
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              completionTime:
                description: completionTime is when the verdict was reached.
                format: date-time
                type: string
              conditions:
                description: |-
                  conditions are Ready, Reconciling and Stalled as kstatus reads them, and Finished,
                  which is True once the run is over whatever its verdict.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              diagnosis:
                description: |-
                  diagnosis is one more try, alone in a new lab, of a scenario that failed after others in a shared lab and has
                  no retry, or that failed only once on the baseline of an upgrade check. It never changes the scenario's verdict.
                  It is Pending until it has a lab.
                properties:
                  afterOthers:
                    description: afterOthers is true if other scenarios ran before
                      this attempt in its lab.
                    type: boolean
                  completionTime:
                    description: completionTime is when the attempt ended.
                    format: date-time
                    type: string
                  evidence:
                    description: evidence names the artifact that holds the attempt's
                      whole result and its logs, if it needed one.
                    type: string
                  failurePoint:
                    description: failurePoint says where and how the attempt went
                      wrong, so that an upgrade check can tell two failures apart.
                    properties:
                      fingerprint:
                        description: fingerprint is equal for two failures at one
                          place, with the same message and the same replies from the
                          bot.
                        type: string
                      line:
                        description: line is the line of the scenario's file at which
                          the flow stopped, if that is known.
                        format: int32
                        type: integer
                      sent:
                        description: sent counts the messages that the flow had sent.
                          It is unset if there were none, or too many to count.
                        format: int32
                        type: integer
                      step:
                        description: step counts the steps that began. It is unset
                          if none did.
                        format: int32
                        type: integer
                    type: object
                  lab:
                    description: lab is the name of the QALab.
                    type: string
                  labUID:
                    description: labUID is the UID of the QALab. The attempt runs
                      in no other.
                    type: string
                  liveChannel:
                    description: liveChannel is true if the attempt talked to a real
                      chat service.
                    type: boolean
                  message:
                    description: message is for people.
                    type: string
                  phase:
                    description: phase is Running, which includes waiting for the
                      lab to boot, and then the attempt's verdict.
                    enum:
                    - Pending
                    - Running
                    - Passed
                    - Failed
                    - Error
                    - Cancelled
                    - Skipped
                    type: string
                  posture:
                    description: |-
                      posture says what a pass proves, on a lane that states it. With user-path, a chat user's messages caused all that
                      was checked. With direct-gateway or native-approval the flow called the Gateway, and no agent chose the action.
                    type: string
                  reason:
                    description: reason is one CamelCase word for programs to match.
                    type: string
                  retiresLab:
                    description: retiresLab is true if no other scenario may follow
                      this attempt in its lab.
                    type: boolean
                  retried:
                    description: retried is true if another attempt is to follow this
                      one.
                    type: boolean
                  roundTripMs:
                    description: roundTripMs is the time from the first stimulus to
                      its answer, in milliseconds. It is unset if none was awaited.
                    format: int64
                    type: integer
                  startTime:
                    description: startTime is when the flow started.
                    format: date-time
                    type: string
                  step:
                    description: step is the step that ended the attempt, unless it
                      passed.
                    type: string
                required:
                - lab
                - labUID
                - phase
                type: object
              gateway:
                description: gateway is what was tested.
                properties:
                  confined:
                    description: |-
                      confined is true if its labs were shown to reach nothing outside. If it is false, whatever in your files could reach
                      outside was turned off, and untested says why and what. It is unset for a Gateway with none of your files.
                    type: boolean
                  digest:
                    description: digest of the image, as the kubelet reported it.
                    type: string
                  plugins:
                    additionalProperties:
                      type: string
                    description: plugins gives the version of each of the transport's
                      channel plugins, by id.
                    type: object
                  version:
                    description: version of OpenClaw, as the Gateway reported it.
                    type: string
                type: object
              labs:
                description: labs are the labs that exist now.
                items:
                  description: LabSummary is a lab as its owner sees it.
                  properties:
                    keptUntil:
                      description: keptUntil is when a lab that is Kept or Quarantined
                        goes at the latest.
                      format: date-time
                      type: string
                    message:
                      description: message is for people.
                      type: string
                    name:
                      description: name of the QALab.
                      type: string
                    phase:
                      description: phase of the lab. The lab keeps its last finalizer
                        until this reads TornDown.
                      enum:
                      - Pending
                      - Booting
                      - Ready
                      - Failed
                      - Terminating
                      - Quarantined
                      - Kept
                      - TornDown
                      type: string
                    reason:
                      description: reason is one CamelCase word for programs to match.
                      type: string
                    run:
                      description: run is the number of the run that the lab belongs
                        to.
                      format: int64
                      type: integer
                    uid:
                      description: uid of the QALab.
                      type: string
                  required:
                  - name
                  - run
                  - uid
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              notes:
                description: 'notes help to explain a failure: a model request that
                  no rule answered, for example.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes; -1 before the operator has seen it.
                format: int64
                type: integer
              orderDependent:
                description: orderDependent is true if the scenario failed after others
                  in a shared lab, and then passed in a new one.
                type: boolean
              phase:
                description: |-
                  phase is Pending or Running, and then the verdict: Passed, Failed (the Gateway misbehaved),
                  Error (clawqa could not find out), Cancelled or, for a scenario, Skipped.
                enum:
                - Pending
                - Running
                - Passed
                - Failed
                - Error
                - Cancelled
                - Skipped
                type: string
              run:
                description: run identifies the current run. A scenario of a suite
                  has none of its own.
                properties:
                  deadline:
                    description: deadline is when the run times out. It is unset while
                      the run is suspended.
                    format: date-time
                    type: string
                  id:
                    description: id is a hash of the fields that affect the verdict
                      and of the content that they refer to.
                    type: string
                  images:
                    description: images are the images that the run started with.
                    properties:
                      browser:
                        description: browser is the Chromium image, for labs that
                          need one.
                        type: string
                      gateway:
                        description: gateway is the image under test.
                        type: string
                      harness:
                        description: harness is clawqa's own image, for the runner
                          and the provider.
                        type: string
                      plugins:
                        description: plugins is the image with the channel plugins
                          of one OpenClaw version, for labs that need one.
                        type: string
                      servers:
                        description: servers is the image with Node and the npm packages
                          of mock servers, for labs that need one.
                        type: string
                    required:
                    - gateway
                    - harness
                    type: object
                  number:
                    description: number counts this object's runs from 1.
                    format: int64
                    type: integer
                  rerunAnnotation:
                    description: rerunAnnotation is the latest value seen in the clawqa.dev/rerun
                      annotation.
                    type: string
                  stop:
                    description: stop says why the run is ending early.
                    properties:
                      message:
                        description: message is for people.
                        type: string
                      reason:
                        description: reason is one CamelCase word for programs to
                          match.
                        type: string
                    type: object
                required:
                - id
                - images
                - number
                type: object
              spans:
                description: spans date the lives of the run's first 64 labs.
                items:
                  description: LabSpan is a lab's life, for the report's timeline.
                  properties:
                    booting:
                      description: booting is when its Gateway began to start.
                      format: date-time
                      type: string
                    ended:
                      description: ended is when its teardown was over.
                      format: date-time
                      type: string
                    ending:
                      description: ending is when its teardown began.
                      format: date-time
                      type: string
                    name:
                      description: name of the lab.
                      type: string
                    opened:
                      description: opened is when it was asked for. It may then wait
                        for a node, an image or a credential.
                      format: date-time
                      type: string
                  required:
                  - name
                  - opened
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              startTime:
                description: startTime is when the run started.
                format: date-time
                type: string
              step:
                description: step is the step that ended the latest attempt, unless
                  it passed.
                type: string
              steps:
                description: steps are the steps that the latest attempt ran. Long
                  lists and texts are cut here; the artifacts have them all.
                items:
                  description: Step is one step of a flow that ran.
                  properties:
                    details:
                      description: details are the step's own notes, or the reason
                        that it failed.
                      type: string
                    durationMs:
                      description: durationMs is how long the step took, in milliseconds.
                      format: int64
                      type: integer
                    name:
                      description: name of the step.
                      type: string
                    status:
                      description: status is pass, fail or skip.
                      type: string
                  required:
                  - name
                  - status
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              teardownErrors:
                description: teardownErrors are the first errors from tearing down
                  this run's labs. Any of them rules out a pass.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              trace:
                description: trace is the end of what was said in the latest attempt,
                  in the chat and to the model. The HTML report draws it.
                items:
                  description: Moment is one thing that was said in the chat or to
                    the model.
                  properties:
                    atMs:
                      description: atMs is the Unix time in milliseconds.
                      format: int64
                      type: integer
                    kind:
                      description: kind is user or bot for a chat message; prompt
                        or result for what the model was told; call or reply for what
                        it said.
                      type: string
                    note:
                      description: note lists what else there is to a message, such
                        as attachments and reactions.
                      type: string
                    text:
                      description: text is what was said, or a tool's arguments.
                      type: string
                    where:
                      description: where is the conversation.
                      type: string
                    who:
                      description: who is the sender, the model or the tool.
                      type: string
                  required:
                  - atMs
                  - kind
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              transcript:
                description: transcript is the end of the conversation with the bot,
                  unless the latest attempt passed.
                type: string
              untested:
                description: |-
                  untested lists the first parts of gateway.configFrom that the run does not exercise, and the references
                  in it that are unresolved.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
