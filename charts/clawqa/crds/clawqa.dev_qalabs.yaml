---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: qalabs.clawqa.dev
spec:
  group: clawqa.dev
  names:
    categories:
    - clawqa
    kind: QALab
    listKind: QALabList
    plural: qalabs
    shortNames:
    - qal
    singular: qalab
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.gateway.version
      name: OpenClaw
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          QALab owns the pods that scenarios run in: a Gateway with its runner, and a model provider.
          Only the operator makes labs. A lab ends by being deleted, and its finalizers are the teardown.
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
            description: spec describes the lab. It never changes.
            properties:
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
              fetchOnly:
                description: fetchOnly labs have only a checkout pod, from which a
                  suite reads the scenario files of a git source.
                type: boolean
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
              images:
                description: images are the images that the run started with.
                properties:
                  browser:
                    description: browser is the Chromium image, for labs that need
                      one.
                    type: string
                  gateway:
                    description: gateway is the image under test.
                    type: string
                  harness:
                    description: harness is clawqa's own image, for the runner and
                      the provider.
                    type: string
                  plugins:
                    description: plugins is the image with the channel plugins of
                      one OpenClaw version, for labs that need one.
                    type: string
                  servers:
                    description: servers is the image with Node and the npm packages
                      of mock servers, for labs that need one.
                    type: string
                required:
                - gateway
                - harness
                type: object
              isolated:
                description: isolated labs serve one attempt only.
                type: boolean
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
              resolveOnly:
                description: resolveOnly makes a fetchOnly lab find the commit of
                  its ref, and download nothing.
                type: boolean
              setup:
                description: setup is what the lab's scenarios ask of the Gateway,
                  such as plugins and a config patch, as JSON text.
                maxLength: 524288
                type: string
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
            required:
            - images
            type: object
            x-kubernetes-validations:
            - message: a lab's spec is immutable
              rule: self == oldSelf
          status:
            default:
              phase: Pending
            description: status holds the state of the pods and the progress of the
              teardown.
            properties:
              artifactError:
                description: artifactError says why the lab's logs could not be stored.
                type: string
              channel:
                description: channel is the channel that the lab has to itself until
                  it is TornDown or Kept, if its transport is not isolated.
                type: string
              checkout:
                description: checkout is the commit that the lab has fetched, if it
                  has a checkout.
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
              conditions:
                description: |-
                  conditions hold the outcome of each step of the teardown: Drained, GatewayStopped, Captured, Exported,
                  FixturesRemoved, RuntimeKept, Released and RuntimeRemoved.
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
              configured:
                description: configured is true once the runner may have been told
                  to start the Gateway.
                type: boolean
              credential:
                description: credential is the lab's claim on a credential, if it
                  needs one.
                properties:
                  claim:
                    description: claim is the UID of the lab's record in the operator's
                      namespace.
                    type: string
                  name:
                    description: name is the pool entry, the Secret, or the fingerprint
                      of the broker's credential. It is empty while the lab waits.
                    type: string
                  override:
                    description: override is the word of the administrator who released
                      the credential without the kubelet's proof.
                    type: string
                required:
                - claim
                type: object
              export:
                description: export is where the lab's logs and receipts went.
                properties:
                  bundle:
                    description: bundle is the name of the artifact.
                    type: string
                  digest:
                    description: digest is a hash of the files as they were captured.
                    type: string
                required:
                - bundle
                - digest
                type: object
              failure:
                description: failure says why the lab can run no more scenarios.
                properties:
                  message:
                    description: message is for people.
                    type: string
                  reason:
                    description: reason is one CamelCase word for programs to match.
                    type: string
                type: object
              gateway:
                description: gateway is the Gateway that runs here.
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
              keptUntil:
                description: keptUntil is when a lab that is Kept or Quarantined goes
                  at the latest. A credential's quarantine outlives it.
                format: date-time
                type: string
              message:
                description: message is for people.
                type: string
              phase:
                description: |-
                  phase is Pending while the pods start, Booting while the Gateway does, and then Ready or Failed.
                  A deleted lab is Terminating, and TornDown once its pods have gone. On the way it is Quarantined while its
                  credential waits for proof of a stop, and Kept while its runtime stays for inspection.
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
              pods:
                additionalProperties:
                  description: |-
                    UID is a type that holds unique ID values, including UUIDs.  Because we
                    don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                    intent and helps make sure that UIDs and names do not get conflated.
                  type: string
                description: pods holds the UID of each pod by its part in the lab.
                  A pod that is listed here is never made again.
                type: object
              reason:
                description: reason is one CamelCase word for programs to match.
                type: string
              retried:
                description: retried is the latest value seen in the clawqa.dev/retry-teardown
                  annotation.
                type: string
              stopProof:
                description: stopProof is the kubelet's word that the Gateway's container
                  has stopped, or why none was needed.
                type: string
              teardownErrors:
                description: teardownErrors add up over the stages of the teardown.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              untested:
                description: untested lists the first parts of gateway.configFrom
                  that this Gateway and transport leave out.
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
