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
                description: |-
                  credentials makes each lab lease a chat account, whatever its transport. Unset means that labs lease none. Anyone
                  who can create a suite that leases a credential can read that credential.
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
                      secretRef names a Secret in this namespace with the kind's OPENCLAW_QA_* keys. A change to their values starts a
                      new run. It is required with source: secret, and must be unset otherwise.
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
                    description: |-
                      source is pool for the labelled Secrets in the operator's namespace, convex for the operator's Convex broker, or
                      secret for the Secret that secretRef names.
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
                  egress lists what a lab's pods may reach besides each other, as NetworkPolicy egress rules. Unset means that a
                  Gateway reaches nothing else, not even DNS, unless its transport needs it.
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
                            description: endPort is the last port of a range that
                              starts at port. Unset means only port.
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
                            description: ipBlock is a range of addresses. It must
                              be unset if a selector is set.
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
                                  stay closed. Unset means none.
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
                description: |-
                  fetchOnly is true if the lab has only a checkout pod, from which a suite reads the scenario files of a git
                  source. Unset or false means a lab that runs scenarios.
                type: boolean
              gateway:
                default: {}
                description: gateway is the OpenClaw Gateway under test. Unset means
                  the manager's default image, with clawqa's own config.
                properties:
                  configFrom:
                    description: |-
                      configFrom is your openclaw.json. Its secrets are stripped, and the lab replaces its endpoints. Unset means
                      clawqa's own config, or on a baseline the candidate's.
                    properties:
                      channel:
                        description: |-
                          channel is the channel on which a scenario talks unless it names one. Unset means the transport's channel if the
                          config has it, or else the only one that lists the scenario's sender. Built-in scenarios then take the default
                          agent's first.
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
                        description: key is the key that holds the config. Unset means
                          openclaw.json, or else the only key.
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
                      configPatch is YAML or JSON text that is merged into the Gateway's openclaw.json before it starts. Maps merge,
                      and null removes a key. Unset means no patch.
                    maxLength: 131072
                    type: string
                  entrypoint:
                    description: |-
                      entrypoint is Replaced if your deployment gives the Gateway's container a command of its own. Unset means Image: a
                      lab starts the Gateway through the image's docker-entrypoint.mjs, which runs Doctor first, if it has one.
                    enum:
                    - Image
                    - Replaced
                    type: string
                  env:
                    description: |-
                      env holds extra environment variables for the Gateway. They are stored in the clear, so keep secrets out. Unset
                      means none.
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
                      Unset means the manager's --gateway-image.
                    maxLength: 512
                    pattern: ^\S+$
                    type: string
                  installDir:
                    default: /app
                    description: installDir is the directory of the image that holds
                      openclaw.mjs. Unset means /app.
                    maxLength: 256
                    type: string
                    x-kubernetes-validations:
                    - message: must be an absolute path
                      rule: self.startsWith('/')
                  plugins:
                    description: |-
                      plugins are your own plugins. A Gateway that fails to load one runs no scenario. Unset means none, or on a
                      baseline the candidate's.
                    items:
                      description: PluginSource is one plugin. Exactly one of configMap,
                        secret and path must be set.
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
                          description: id is the id of the plugin at path. It is required
                            with path, and must be unset otherwise.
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
                      pluginsImage is an image with the channel plugins that the Gateway's image lacks. It must be built for the same
                      version of OpenClaw. Unset means the manager's --plugins-image.
                    maxLength: 512
                    pattern: ^\S+$
                    type: string
                  resources:
                    description: |-
                      resources are the requests and limits of the Gateway's container. Unset means requests of 500m of CPU and 1536Mi
                      of memory, and no limits.
                    properties:
                      limits:
                        description: limits are what the container may use at most.
                          Unset means no limits.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu is an amount of CPU in cores, such as
                              500m. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage is an amount of local disk
                              in bytes, such as 1Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory is an amount of memory in bytes, such
                              as 2Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                      requests:
                        description: requests are what the scheduler reserves, as
                          on a container.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu is an amount of CPU in cores, such as
                              500m. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage is an amount of local disk
                              in bytes, such as 1Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory is an amount of memory in bytes, such
                              as 2Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                    type: object
                  workspaceFrom:
                    description: |-
                      workspaceFrom puts files, such as AGENTS.md and skills, in the agents' workspaces. Unset means none, or on
                      a baseline the candidate's.
                    items:
                      description: WorkspaceSource is a set of files for the workspace,
                        from exactly one ConfigMap or Secret.
                      properties:
                        agent:
                          description: |-
                            agent is the id of the agent whose workspace gets the files. Unset means the agent that the built-in scenarios
                            talk to.
                          maxLength: 64
                          type: string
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
                    description: browser is the Chromium image, which only labs with
                      a browser use. Unset means that the manager has none.
                    type: string
                  gateway:
                    description: gateway is the image under test.
                    type: string
                  harness:
                    description: harness is clawqa's own image, for the runner and
                      the provider.
                    type: string
                  plugins:
                    description: |-
                      plugins is the image with the channel plugins of one OpenClaw version, which only labs with such a plugin use.
                      Unset means that the manager has none.
                    type: string
                  servers:
                    description: |-
                      servers is the image with Node and the npm packages of the mock servers, which only labs with such a server use.
                      Unset means that the manager has none.
                    type: string
                required:
                - gateway
                - harness
                type: object
              isolated:
                description: isolated is true if the lab serves only one attempt.
                  Unset or false means that scenarios may share it.
                type: boolean
              keep:
                description: |-
                  keep leaves a lab's runtime (its pod and the Gateway's files, with credentials removed) in place for inspection.
                  Unset means that only a lab with a credential is kept, for an hour, and only if its teardown failed. Changing it
                  starts no new run.
                properties:
                  for:
                    default: 1h
                    description: for is how long a runtime stays, such as 30m. Unset
                      means 1h. Only a suite's latest three runtimes are kept.
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                    x-kubernetes-validations:
                    - message: must be positive, and at most 168h
                      rule: duration(self) > duration('0s') && duration(self) <= duration('168h')
                  when:
                    default: Failed
                    description: |-
                      when is TeardownFailed to keep a runtime whose teardown failed, Failed to also keep one in which a scenario did
                      not pass, or Always. Unset means Failed.
                    enum:
                    - TeardownFailed
                    - Failed
                    - Always
                    type: string
                type: object
              patches:
                description: |-
                  patches are inline kustomize patches on a lab's pods, which go by the names "gateway", "provider", "crabline" and
                  "checkout". A patched pod must still meet the restricted Pod Security Standard, have no API token, and keep
                  clawqa's containers, commands, labels, finalizers, restartPolicy, process isolation and private volumes. Unset
                  means none.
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
                      description: target selects the pods to patch. Unset means the
                        pod that a strategic merge patch names.
                      properties:
                        kind:
                          description: kind is Pod, which is also what unset means.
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
                  pod of a lab. Unset means none.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: annotations are added to the pods. Unset means none.
                    maxProperties: 32
                    type: object
                  imagePullSecrets:
                    description: imagePullSecrets name Secrets in this namespace that
                      hold registry credentials. Unset means none.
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
                      is reserved. Unset means none.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: the prefix clawqa.dev/ is reserved
                      rule: self.all(key, !key.startsWith('clawqa.dev/'))
                  noProxy:
                    description: noProxy lists what they call directly, as NO_PROXY
                      does. Unset means nothing outside the lab.
                    maxLength: 2048
                    type: string
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: nodeSelector holds the labels that a node must have.
                      Unset means any node.
                    maxProperties: 32
                    type: object
                  priorityClassName:
                    description: priorityClassName is the pods' PriorityClass. Unset
                      means the cluster's default.
                    maxLength: 253
                    type: string
                  proxy:
                    description: |-
                      proxy is the URL of an HTTP proxy, with no login, through which clawqa's own containers call models, buckets, git
                      servers and chat services. Unset means none.
                    maxLength: 512
                    pattern: ^https?://[^@$\s]+$
                    type: string
                  tolerations:
                    description: tolerations let the pods run on tainted nodes. Unset
                      means none.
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
                            Unset means the empty value.
                          type: string
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                  trustedCAs:
                    description: |-
                      trustedCAs names a ConfigMap with certificates in PEM, which those containers trust beside the public ones. Unset
                      means none.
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
              provider:
                default: {}
                description: provider is the model that the Gateway talks to. Unset
                  means mock-openai.
                properties:
                  alternateModel:
                    description: |-
                      alternateModel is the model that scenarios switch to. Unset means model if that is set, and otherwise the
                      provider's default.
                    maxLength: 256
                    type: string
                  api:
                    description: |-
                      api is the protocol that the models speak. Unset means the vendor's own for openai and anthropic, and otherwise
                      openai-completions.
                    enum:
                    - openai-responses
                    - openai-completions
                    - anthropic-messages
                    type: string
                  baseURL:
                    description: |-
                      baseURL is the root of the vendor's API, such as http://vllm.models.svc:8000/v1. Unset means the public API of
                      the vendors openai and anthropic; any other vendor needs it.
                    maxLength: 512
                    type: string
                  chaos:
                    description: chaos makes aimock fail or delay requests at random.
                      Unset means no faults.
                    properties:
                      disconnectPercent:
                        description: disconnectPercent is the chance that the connection
                          is dropped with no answer. Unset or 0 means never.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      errorPercent:
                        description: errorPercent is the chance of HTTP status 500.
                          Unset or 0 means never.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      latency:
                        description: latency is a delay added to every answer, of
                          at most 30s. Unset or 0s means none.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be between 0s and 30s
                          rule: duration(self) >= duration('0s') && duration(self)
                            <= duration('30s')
                      malformedPercent:
                        description: malformedPercent is the chance of a body that
                          is not JSON. Unset or 0 means never.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                      rateLimitPercent:
                        description: rateLimitPercent is the chance of HTTP status
                          429. Unset or 0 means never.
                        format: int32
                        maximum: 100
                        minimum: 0
                        type: integer
                    type: object
                  fixtures:
                    description: |-
                      fixtures names a ConfigMap in which each key is an AIMock fixture file, in JSON or YAML. Unset means no fixtures
                      of your own.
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
                      mode names the provider. mock-openai is a scripted model, aimock answers from fixtures, and live-frontier asks a
                      real model. Unset means mock-openai.
                    enum:
                    - mock-openai
                    - aimock
                    - live-frontier
                    type: string
                  model:
                    description: |-
                      model is the Gateway's default model, as vendor/name, such as anthropic/claude-sonnet-5. Unset means the
                      provider's default, where it has one.
                    maxLength: 256
                    type: string
                  record:
                    description: |-
                      record makes aimock ask the real model whatever no fixture answers, and store the answers as an artifact. Unset
                      or false means that no real model is asked.
                    type: boolean
                  secretRef:
                    description: |-
                      secretRef names a Secret in this namespace with an API key for each vendor, under <VENDOR>_API_KEY, such as
                      OPENAI_API_KEY. Unset means no key. Changing its content starts no new run.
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
              rehearsal:
                description: |-
                  rehearsal gives the lab a second Gateway, which takes turns with the first on one state. Unset means a lab with
                  one Gateway.
                properties:
                  baseline:
                    description: baseline is the Gateway that runs first.
                    properties:
                      configFrom:
                        description: |-
                          configFrom is your openclaw.json. Its secrets are stripped, and the lab replaces its endpoints. Unset means
                          clawqa's own config, or on a baseline the candidate's.
                        properties:
                          channel:
                            description: |-
                              channel is the channel on which a scenario talks unless it names one. Unset means the transport's channel if the
                              config has it, or else the only one that lists the scenario's sender. Built-in scenarios then take the default
                              agent's first.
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
                            description: key is the key that holds the config. Unset
                              means openclaw.json, or else the only key.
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
                        - message: exactly one of the fields in [configMap secret]
                            must be set
                          rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0) ==
                            1
                      configPatch:
                        description: |-
                          configPatch is YAML or JSON text that is merged into the Gateway's openclaw.json before it starts. Maps merge,
                          and null removes a key. Unset means no patch.
                        maxLength: 131072
                        type: string
                      entrypoint:
                        description: |-
                          entrypoint is Replaced if your deployment gives the Gateway's container a command of its own. Unset means Image: a
                          lab starts the Gateway through the image's docker-entrypoint.mjs, which runs Doctor first, if it has one.
                        enum:
                        - Image
                        - Replaced
                        type: string
                      env:
                        description: |-
                          env holds extra environment variables for the Gateway. They are stored in the clear, so keep secrets out. Unset
                          means none.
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
                          Unset means the manager's --gateway-image.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      installDir:
                        default: /app
                        description: installDir is the directory of the image that
                          holds openclaw.mjs. Unset means /app.
                        maxLength: 256
                        type: string
                        x-kubernetes-validations:
                        - message: must be an absolute path
                          rule: self.startsWith('/')
                      plugins:
                        description: |-
                          plugins are your own plugins. A Gateway that fails to load one runs no scenario. Unset means none, or on a
                          baseline the candidate's.
                        items:
                          description: PluginSource is one plugin. Exactly one of
                            configMap, secret and path must be set.
                          properties:
                            configMap:
                              description: configMap names a ConfigMap in this namespace
                                whose keys are the plugin's files, or the tarball
                                from `npm pack`.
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
                              description: id is the id of the plugin at path. It
                                is required with path, and must be unset otherwise.
                              maxLength: 128
                              type: string
                            path:
                              description: path is the plugin's absolute directory
                                in the Gateway's image.
                              maxLength: 256
                              type: string
                            secret:
                              description: secret names a Secret in this namespace,
                                whose keys are read as a ConfigMap's are.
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
                          - message: exactly one of the fields in [configMap secret
                              path] must be set
                            rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0)+(has(self.path)?1:0)
                              == 1
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      pluginsImage:
                        description: |-
                          pluginsImage is an image with the channel plugins that the Gateway's image lacks. It must be built for the same
                          version of OpenClaw. Unset means the manager's --plugins-image.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      resources:
                        description: |-
                          resources are the requests and limits of the Gateway's container. Unset means requests of 500m of CPU and 1536Mi
                          of memory, and no limits.
                        properties:
                          limits:
                            description: limits are what the container may use at
                              most. Unset means no limits.
                            properties:
                              cpu:
                                anyOf:
                                - type: integer
                                - type: string
                                description: cpu is an amount of CPU in cores, such
                                  as 500m. Unset means that none is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 500m
                                  rule: type(self) == int || isQuantity(self)
                              ephemeral-storage:
                                anyOf:
                                - type: integer
                                - type: string
                                description: ephemeral-storage is an amount of local
                                  disk in bytes, such as 1Gi. Unset means that none
                                  is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 1Gi
                                  rule: type(self) == int || isQuantity(self)
                              memory:
                                anyOf:
                                - type: integer
                                - type: string
                                description: memory is an amount of memory in bytes,
                                  such as 2Gi. Unset means that none is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 2Gi
                                  rule: type(self) == int || isQuantity(self)
                            type: object
                          requests:
                            description: requests are what the scheduler reserves,
                              as on a container.
                            properties:
                              cpu:
                                anyOf:
                                - type: integer
                                - type: string
                                description: cpu is an amount of CPU in cores, such
                                  as 500m. Unset means that none is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 500m
                                  rule: type(self) == int || isQuantity(self)
                              ephemeral-storage:
                                anyOf:
                                - type: integer
                                - type: string
                                description: ephemeral-storage is an amount of local
                                  disk in bytes, such as 1Gi. Unset means that none
                                  is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 1Gi
                                  rule: type(self) == int || isQuantity(self)
                              memory:
                                anyOf:
                                - type: integer
                                - type: string
                                description: memory is an amount of memory in bytes,
                                  such as 2Gi. Unset means that none is specified.
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: must be a quantity, such as 2Gi
                                  rule: type(self) == int || isQuantity(self)
                            type: object
                        type: object
                      workspaceFrom:
                        description: |-
                          workspaceFrom puts files, such as AGENTS.md and skills, in the agents' workspaces. Unset means none, or on
                          a baseline the candidate's.
                        items:
                          description: WorkspaceSource is a set of files for the workspace,
                            from exactly one ConfigMap or Secret.
                          properties:
                            agent:
                              description: |-
                                agent is the id of the agent whose workspace gets the files. Unset means the agent that the built-in scenarios
                                talk to.
                              maxLength: 64
                              type: string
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
                              description: path is the directory of the workspace
                                that gets the files, such as skills/weather. Unset
                                means its root.
                              maxLength: 256
                              type: string
                            secret:
                              description: secret names a Secret in this namespace,
                                whose keys are read as a ConfigMap's are.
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
                          - message: exactly one of the fields in [configMap secret]
                              must be set
                            rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0)
                              == 1
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  stateFrom:
                    description: stateFrom is the state that it starts on. Unset means
                      none.
                    properties:
                      bucket:
                        description: |-
                          bucket is s3://NAME/KEY, the archive itself. Its query may set region, endpoint and use_path_style. A new archive
                          under the same key starts no new run.
                        maxLength: 512
                        minLength: 1
                        pattern: ^s3://[^\s@/?#]+/[^\s?#]+(\?[^\s@#]*)?$
                        type: string
                      secretRef:
                        description: |-
                          secretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. A local run takes
                          them from its environment, and may leave this unset.
                        properties:
                          name:
                            description: name of the object.
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                    required:
                    - bucket
                    type: object
                type: object
              resolveOnly:
                description: |-
                  resolveOnly is true if a fetchOnly lab only finds the commit of its ref. Unset or false means that it also
                  downloads the files.
                type: boolean
              setup:
                description: |-
                  setup is what the lab's scenarios ask of the Gateway, such as plugins and a config patch, as JSON text. Unset
                  means the default set-up.
                maxLength: 524288
                type: string
              tests:
                description: |-
                  tests describes the container in which vitest, playwright and script scenarios run. Unset means the Gateway's
                  image, with no install command.
                properties:
                  env:
                    description: env holds extra environment variables. They are stored
                      in the clear, so keep secrets out. Unset means none.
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
                      image is the container image that runs them. It needs sh and node, and for playwright a browser. It runs as UID
                      1000 with a read-only root. Unset means the Gateway's image.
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
                    description: |-
                      resources are the container's requests and limits. Unset means requests of 500m of CPU and 512Mi of memory, and
                      no limits.
                    properties:
                      limits:
                        description: limits are what the container may use at most.
                          Unset means no limits.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu is an amount of CPU in cores, such as
                              500m. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage is an amount of local disk
                              in bytes, such as 1Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory is an amount of memory in bytes, such
                              as 2Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 2Gi
                              rule: type(self) == int || isQuantity(self)
                        type: object
                      requests:
                        description: requests are what the scheduler reserves, as
                          on a container.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: cpu is an amount of CPU in cores, such as
                              500m. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 500m
                              rule: type(self) == int || isQuantity(self)
                          ephemeral-storage:
                            anyOf:
                            - type: integer
                            - type: string
                            description: ephemeral-storage is an amount of local disk
                              in bytes, such as 1Gi. Unset means that none is specified.
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: must be a quantity, such as 1Gi
                              rule: type(self) == int || isQuantity(self)
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: memory is an amount of memory in bytes, such
                              as 2Gi. Unset means that none is specified.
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
                  the Gateway. Unset means qa-channel.
                properties:
                  adapter:
                    description: |-
                      adapter describes the adapter that the external driver runs. It is required with that driver, and must be unset
                      otherwise.
                    properties:
                      credentialKind:
                        description: |-
                          credentialKind is the kind of account that each lab leases and gives to the adapter. Unset means none, and then
                          the lab may not reach public addresses.
                        enum:
                        - buzz
                        - custom
                        - discord
                        - slack
                        - telegram
                        - whatsapp
                        type: string
                      image:
                        description: |-
                          image is an image with the adapter and its openclaw.plugin.json in /adapter. With --local, it is the path of a
                          directory with those files.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      isolated:
                        description: |-
                          isolated is true if labs on this channel cannot see each other's messages. Unset or false means that they can, so
                          they run one at a time.
                        type: boolean
                    required:
                    - image
                    type: object
                  channel:
                    description: channel is OpenClaw's id for the channel, such as
                      telegram. It may be unset if the driver has only one channel.
                    maxLength: 63
                    pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                    type: string
                  driver:
                    default: qa-channel
                    description: |-
                      driver names the transport. qa-channel is a synthetic channel inside the lab. crabline and relay are local
                      servers in a pod of the lab, which OpenClaw's own channel plugin talks to. live is the real service, on a leased
                      account. external is an adapter of your own. Unset means qa-channel.
                    enum:
                    - qa-channel
                    - crabline
                    - relay
                    - live
                    - external
                    type: string
                  endpoint:
                    description: |-
                      endpoint is the URL of a server that the live driver and the Gateway's plugin use in place of the real service.
                      That server receives the credential, and the evidence says `live: false`. Unset means the real service.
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
                  It is unset if nothing went wrong.
                type: string
              channel:
                description: |-
                  channel is the chat channel that no other lab may use until this one is TornDown or Kept. It is unset if the
                  transport is isolated, so that labs cannot see each other's messages.
                type: string
              checkout:
                description: checkout is the commit that the lab has fetched. It is
                  unset if the lab has fetched none.
                properties:
                  commit:
                    description: commit is the full commit id.
                    type: string
                  ref:
                    description: ref is the ref that the spec gave. Unset means the
                      default branch.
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
                  FixturesRemoved, RuntimeKept, Released and RuntimeRemoved. It is empty until the teardown starts.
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
                description: |-
                  configured is set to true just before the runner is told to start the Gateway. Unset or false means that no
                  Gateway has started.
                type: boolean
              credential:
                description: credential is the state of the lab's request for a credential.
                  It is unset if the lab needs none.
                properties:
                  claim:
                    description: claim is the UID of the Secret, in the operator's
                      namespace, that records this lab's lease request.
                    type: string
                  name:
                    description: |-
                      name identifies the leased credential: a pool entry's name, a Secret's name, or the fingerprint of the broker's
                      credential. It is unset while the lab waits for one.
                    type: string
                  override:
                    description: |-
                      override says which administrator released the credential, and why, although the kubelet had not confirmed that
                      the Gateway stopped. It is unset if nobody did.
                    type: string
                required:
                - claim
                type: object
              export:
                description: export identifies the artifact with the lab's logs and
                  receipts. It is unset until they are stored.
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
                description: failure says why the lab can run no more scenarios. It
                  is unset while the lab works.
                properties:
                  message:
                    description: message is the explanation for people. It is unset
                      if there is nothing to explain.
                    type: string
                  reason:
                    description: reason is one CamelCase word for programs to match.
                      It is unset if there is nothing to explain.
                    type: string
                type: object
              gateway:
                description: gateway identifies the Gateway that runs in this lab.
                  It is unset until that is known.
                properties:
                  confined:
                    description: |-
                      confined is true if the Gateway's labs were shown to have no network access to the outside. False means that they
                      were not, so everything in your files that could reach outside was turned off; untested says what and why. It is
                      unset for a Gateway that has none of your files.
                    type: boolean
                  digest:
                    description: digest is the digest of the image, as the kubelet
                      reported it. It is unset until then, and in a local run.
                    type: string
                  plugins:
                    additionalProperties:
                      type: string
                    description: plugins gives the version of each of the transport's
                      channel plugins, by id. It is unset if none was reported.
                    type: object
                  version:
                    description: version is the version of OpenClaw, as the Gateway
                      reported it. It is unset until then.
                    type: string
                type: object
              keptUntil:
                description: |-
                  keptUntil is the latest time at which a Kept or Quarantined lab is removed. A credential stays in quarantine
                  after that. It is unset for a lab that has been in neither phase.
                format: date-time
                type: string
              message:
                description: message is the explanation for people. It is unset if
                  there is nothing to explain.
                type: string
              phase:
                description: |-
                  phase is Pending while the pods start, Booting while the Gateway starts, and then Ready or Failed. A deleted lab
                  is Terminating, and TornDown once its pods have gone. In between it may be Quarantined, when its credential
                  cannot be released because nothing confirms that the Gateway stopped, or Kept, while its runtime stays for
                  inspection.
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
                description: |-
                  pods maps each pod's role (gateway, provider, crabline or checkout) to its UID. A pod that is listed here is
                  never created again. It is empty until the first pod exists.
                type: object
              reason:
                description: reason is one CamelCase word for programs to match. It
                  is unset if there is nothing to explain.
                type: string
              retried:
                description: |-
                  retried is the last value of the clawqa.dev/retry-teardown annotation that the operator acted on. It is unset if
                  there was none.
                type: string
              stopProof:
                description: |-
                  stopProof is the kubelet's report that the Gateway's container has stopped, or the reason that no report was
                  needed. It is unset until the teardown has one of them.
                type: string
              teardownErrors:
                description: teardownErrors lists the errors from all stages of the
                  teardown. It is empty if there were none.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              untested:
                description: |-
                  untested lists the parts of gateway.configFrom that this Gateway and transport do not exercise. A long list is
                  cut, and an empty one means none.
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
