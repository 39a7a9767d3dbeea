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
                  checkout is the repository that the scenario sees as repoRoot. A vitest, playwright or script scenario needs one.
                  Unset means a small built-in tree of files.
                properties:
                  ref:
                    description: |-
                      ref is a branch, a tag, a full ref name or a full commit id. Unset means the default branch. A run resolves it to
                      a commit once, at its start.
                    maxLength: 256
                    pattern: ^\S+$
                    type: string
                  secretRef:
                    description: |-
                      secretRef names a Secret in this namespace. For HTTP its keys are username and password, or bearerToken, and
                      optionally ca.crt, tls.crt and tls.key. For SSH they are identity, known_hosts and optionally password. Unset
                      means anonymous access.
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
              definition:
                description: definition is the text of a scenario file. Exactly one
                  of id and definition must be set.
                maxLength: 262144
                minLength: 1
                type: string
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
              id:
                description: id names a built-in scenario. `clawqa list` shows them.
                  Exactly one of id and definition must be set.
                maxLength: 253
                pattern: ^\S+$
                type: string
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
              passRate:
                description: |-
                  passRate is the percentage of a repeated scenario's runs that must pass, unless its file has a passRate. Unset
                  means 100.
                format: int32
                maximum: 100
                minimum: 1
                type: integer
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
              plan:
                description: |-
                  plan is set by the suite that made this scenario, and makes the spec immutable. The scenario then runs with its
                  suite's settings, and those below are not read. It is unset on a scenario on its own.
                properties:
                  baseline:
                    description: baseline is true if the scenario runs on the Gateway
                      of compareWith.
                    type: boolean
                  evidenceName:
                    description: evidenceName is the scenario's directory in the artifacts.
                      Unset means its id.
                    maxLength: 512
                    type: string
                  id:
                    description: id is the scenario's id.
                    maxLength: 262144
                    minLength: 1
                    type: string
                  isolated:
                    description: isolated is true if the scenario gets a lab to itself.
                    type: boolean
                  live:
                    description: live is true if an attempt can have effects outside
                      its lab, so that only retries may repeat it.
                    type: boolean
                  named:
                    description: named is true if the suite selects the scenario by
                      its id, so that it may not skip itself.
                    type: boolean
                  passRate:
                    description: passRate is the percentage of those runs that must
                      pass. It is unset if repeat is.
                    format: int32
                    minimum: 1
                    type: integer
                  position:
                    description: position is the scenario's place in the run, counted
                      from 0. Unset means the first.
                    format: int32
                    minimum: 0
                    type: integer
                  private:
                    description: private is true if the run reads files from a Secret.
                      What the bot and the Gateway say is then stored only in Secrets.
                    type: boolean
                  rehearsal:
                    description: |-
                      rehearsal is true if this is no single scenario but the rehearsal of an upgrade. The definition then holds the
                      files of its pairs.
                    type: boolean
                  repeat:
                    description: repeat is how many times the scenario runs. Unset
                      means once.
                    format: int32
                    minimum: 1
                    type: integer
                  retries:
                    description: retries is how often the scenario runs again if it
                      does not pass. Unset means never.
                    format: int32
                    minimum: 0
                    type: integer
                  run:
                    description: run is the number of the suite's run.
                    format: int64
                    minimum: 1
                    type: integer
                  setup:
                    description: setup is a hash that is equal for scenarios that
                      need the same Gateway.
                    maxLength: 64
                    type: string
                  skipReason:
                    description: skipReason says why the scenario does not apply.
                      It is unset for one that runs.
                    maxLength: 2048
                    type: string
                  source:
                    description: source names the file that the scenario came from.
                    maxLength: 8192
                    type: string
                  theme:
                    description: theme is the file's first directory in its source.
                      It is unset for a file at the top.
                    maxLength: 4096
                    type: string
                required:
                - id
                - run
                type: object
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
              repeat:
                description: |-
                  repeat runs each scenario this many times, and judges it by its pass rate. It takes the place of retries. Unset
                  means once.
                format: int32
                maximum: 100
                minimum: 1
                type: integer
              rerun:
                description: |-
                  rerun is any text. Changing it starts a new run, as a new value of the clawqa.dev/rerun annotation does. Unset is
                  a value like any other.
                maxLength: 256
                type: string
              retries:
                default: 0
                description: |-
                  retries is how many more times a scenario that fails or errors may run, each time in a new lab. Unset or 0 means
                  never. It also caps a scenario file's retryCount. A pass that took a retry counts as flaky.
                format: int32
                maximum: 5
                minimum: 0
                type: integer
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
              timeout:
                default: 1h
                description: timeout limits the whole run, such as 30m or 1h30m. A
                  run that reaches it ends in Error. Unset means 1h.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
                x-kubernetes-validations:
                - message: must be positive
                  rule: duration(self) > duration('0s')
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
            type: object
            x-kubernetes-validations:
            - message: a scenario of a suite cannot be edited; change the suite
              rule: '!has(self.plan) && !has(oldSelf.plan) || self == oldSelf'
            - message: exactly one of the fields in [id definition] must be set
              rule: (has(self.id)?1:0)+(has(self.definition)?1:0) == 1
            - message: repeat takes the place of retries, so set only one
              rule: '!has(self.repeat) || self.repeat == 1 || !has(self.retries) ||
                self.retries == 0'
            - message: passRate needs repeat
              rule: '!has(self.passRate) || has(self.repeat)'
          status:
            default:
              observedGeneration: -1
              phase: Pending
            description: status holds the attempts and the verdict.
            properties:
              artifacts:
                description: artifacts says where the reports and logs are. It is
                  unset until some are stored.
                properties:
                  bucket:
                    description: bucket is the run's directory in spec.artifacts.bucket.
                      It is unset without a bucket.
                    type: string
                  configMaps:
                    description: |-
                      configMaps is the label selector of the ConfigMaps that hold the artifacts, or stand for the Secrets that do.
                      `clawqa artifacts` unpacks them. It is unset until some are stored.
                    type: string
                  error:
                    description: error says why some artifacts could not be stored,
                      and is unset if all were. It does not change the verdict.
                    type: string
                type: object
              attempts:
                description: attempts lists every attempt of this run, oldest first.
                  It is empty until the scenario has a lab.
                items:
                  description: Attempt is one try at a scenario, in one lab.
                  properties:
                    afterOthers:
                      description: |-
                        afterOthers is true if other scenarios ran before this attempt in its lab. Unset or false means that it was the
                        first.
                      type: boolean
                    completionTime:
                      description: completionTime is when the attempt ended. It is
                        unset until then.
                      format: date-time
                      type: string
                    evidence:
                      description: |-
                        evidence is the name of the artifact that holds the attempt's whole result and its logs. It is unset if none was
                        stored.
                      type: string
                    failurePoint:
                      description: |-
                        failurePoint says where and how the attempt went wrong, so that an upgrade check can tell two failures apart. It
                        is unset for a pass.
                      properties:
                        fingerprint:
                          description: |-
                            fingerprint is a hash of the failure's place, its message and the bot's replies. Two failures with the same
                            fingerprint are the same failure. Unset means that it is not known.
                          type: string
                        line:
                          description: line is the line of the scenario's file at
                            which the flow stopped. Unset or 0 means that it is not
                            known.
                          format: int32
                          type: integer
                        sent:
                          description: sent is the number of messages that the flow
                            had sent. Unset or 0 means none, or too many to count.
                          format: int32
                          type: integer
                        step:
                          description: step is the number of steps that had begun.
                            Unset or 0 means none.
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
                        real chat service. Unset or false means a local stand-in.
                      type: boolean
                    message:
                      description: message is the explanation for people. It is unset
                        if there is nothing to explain.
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
                        posture says how much of a user's path a pass covers. user-path means that a chat user's messages caused
                        everything that was checked. direct-gateway and native-approval mean that the flow called the Gateway itself, so
                        no agent chose the action. It is unset on a lane that does not report it.
                      type: string
                    reason:
                      description: reason is one CamelCase word for programs to match.
                        It is unset if there is nothing to explain.
                      type: string
                    replyMs:
                      description: replyMs has, for up to 20 of the flow's messages,
                        the time until the bot's next one. It is empty if none came.
                      items:
                        format: int32
                        type: integer
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    retiresLab:
                      description: |-
                        retiresLab is true if the attempt left its lab unfit for another scenario, so that the lab is torn down. Unset or
                        false means that the lab may be reused.
                      type: boolean
                    retried:
                      description: retried is true if another attempt is to follow
                        this one. Unset or false means that none is.
                      type: boolean
                    roundTripMs:
                      description: |-
                        roundTripMs is the time from the flow's first message to the bot's answer, in milliseconds. Unset or 0 means that
                        the flow waited for no answer.
                      format: int64
                      type: integer
                    startTime:
                      description: startTime is when the flow started. It is unset
                        until then.
                      format: date-time
                      type: string
                    step:
                      description: step is the name of the step that ended the attempt.
                        It is unset if the attempt passed or no step had started.
                      type: string
                    usage:
                      description: usage is what the attempt asked of the model. It
                        is unset if that was nothing.
                      properties:
                        estimated:
                          description: |-
                            estimated is true if the mock has counted a token for each four bytes. Unset or false means that the figures are
                            the model's own.
                          type: boolean
                        inputTokens:
                          description: inputTokens counts what the model was sent,
                            cached or not. Unset means 0.
                          format: int64
                          type: integer
                        outputTokens:
                          description: outputTokens counts what the model wrote. Unset
                            means 0.
                          format: int64
                          type: integer
                        requests:
                          description: requests is the number of the model's answers.
                            Unset means 0.
                          format: int32
                          type: integer
                      type: object
                  required:
                  - lab
                  - labUID
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              baselineGateway:
                description: |-
                  baselineGateway identifies the Gateway of compareWith. It is unset without a comparison, and until that Gateway
                  has started.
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
              checkouts:
                description: |-
                  checkouts are the commits that the run's git refs were resolved to. It is empty if the run uses no git
                  repository.
                items:
                  description: Checkout records the commit that a ref was resolved
                    to.
                  properties:
                    commit:
                      description: commit is the full commit id.
                      type: string
                    ref:
                      description: ref is the ref that the spec gave. Unset means
                        the default branch.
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
                description: completionTime is when the verdict was reached. It is
                  unset until then.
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
              coverage:
                description: coverage says how much of gateway.configFrom the run
                  exercises. It is unset unless the whole pack my-bot runs.
                properties:
                  changedUnexercised:
                    description: |-
                      changedUnexercised are the paths of the first settings that differ from the baseline's and that no check
                      exercises. It is empty if there are none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  exercised:
                    description: exercised counts those whose effect a check observes.
                      Unset means 0.
                    format: int32
                    type: integer
                  settings:
                    description: settings counts the config's settings, but for its
                      secrets. Unset means 0.
                    format: int32
                    type: integer
                type: object
              diagnosis:
                description: |-
                  diagnosis is an extra attempt, alone in a new lab, that shows whether a failure repeats. It is made for a
                  scenario that failed after others in a shared lab and has no retry, or that failed only once on the baseline of
                  an upgrade check, and is unset otherwise. It never changes the scenario's verdict. It is Pending until it has a
                  lab.
                properties:
                  afterOthers:
                    description: |-
                      afterOthers is true if other scenarios ran before this attempt in its lab. Unset or false means that it was the
                      first.
                    type: boolean
                  completionTime:
                    description: completionTime is when the attempt ended. It is unset
                      until then.
                    format: date-time
                    type: string
                  evidence:
                    description: |-
                      evidence is the name of the artifact that holds the attempt's whole result and its logs. It is unset if none was
                      stored.
                    type: string
                  failurePoint:
                    description: |-
                      failurePoint says where and how the attempt went wrong, so that an upgrade check can tell two failures apart. It
                      is unset for a pass.
                    properties:
                      fingerprint:
                        description: |-
                          fingerprint is a hash of the failure's place, its message and the bot's replies. Two failures with the same
                          fingerprint are the same failure. Unset means that it is not known.
                        type: string
                      line:
                        description: line is the line of the scenario's file at which
                          the flow stopped. Unset or 0 means that it is not known.
                        format: int32
                        type: integer
                      sent:
                        description: sent is the number of messages that the flow
                          had sent. Unset or 0 means none, or too many to count.
                        format: int32
                        type: integer
                      step:
                        description: step is the number of steps that had begun. Unset
                          or 0 means none.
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
                      chat service. Unset or false means a local stand-in.
                    type: boolean
                  message:
                    description: message is the explanation for people. It is unset
                      if there is nothing to explain.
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
                      posture says how much of a user's path a pass covers. user-path means that a chat user's messages caused
                      everything that was checked. direct-gateway and native-approval mean that the flow called the Gateway itself, so
                      no agent chose the action. It is unset on a lane that does not report it.
                    type: string
                  reason:
                    description: reason is one CamelCase word for programs to match.
                      It is unset if there is nothing to explain.
                    type: string
                  replyMs:
                    description: replyMs has, for up to 20 of the flow's messages,
                      the time until the bot's next one. It is empty if none came.
                    items:
                      format: int32
                      type: integer
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                  retiresLab:
                    description: |-
                      retiresLab is true if the attempt left its lab unfit for another scenario, so that the lab is torn down. Unset or
                      false means that the lab may be reused.
                    type: boolean
                  retried:
                    description: retried is true if another attempt is to follow this
                      one. Unset or false means that none is.
                    type: boolean
                  roundTripMs:
                    description: |-
                      roundTripMs is the time from the flow's first message to the bot's answer, in milliseconds. Unset or 0 means that
                      the flow waited for no answer.
                    format: int64
                    type: integer
                  startTime:
                    description: startTime is when the flow started. It is unset until
                      then.
                    format: date-time
                    type: string
                  step:
                    description: step is the name of the step that ended the attempt.
                      It is unset if the attempt passed or no step had started.
                    type: string
                  usage:
                    description: usage is what the attempt asked of the model. It
                      is unset if that was nothing.
                    properties:
                      estimated:
                        description: |-
                          estimated is true if the mock has counted a token for each four bytes. Unset or false means that the figures are
                          the model's own.
                        type: boolean
                      inputTokens:
                        description: inputTokens counts what the model was sent, cached
                          or not. Unset means 0.
                        format: int64
                        type: integer
                      outputTokens:
                        description: outputTokens counts what the model wrote. Unset
                          means 0.
                        format: int64
                        type: integer
                      requests:
                        description: requests is the number of the model's answers.
                          Unset means 0.
                        format: int32
                        type: integer
                    type: object
                required:
                - lab
                - labUID
                - phase
                type: object
              gateway:
                description: gateway identifies the Gateway that was tested. It is
                  unset until one has started.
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
              labs:
                description: labs are the labs that exist now. It is empty if there
                  are none.
                items:
                  description: LabSummary is the copy of a lab's state that its suite
                    or scenario keeps.
                  properties:
                    keptUntil:
                      description: keptUntil is the latest time at which a Kept or
                        Quarantined lab is removed. It is unset for other labs.
                      format: date-time
                      type: string
                    message:
                      description: message is the explanation for people. It is unset
                        if there is nothing to explain.
                      type: string
                    name:
                      description: name of the QALab.
                      type: string
                    phase:
                      description: phase is the lab's phase. The lab keeps its last
                        finalizer until TornDown is stored here. Unset means Pending.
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
                        It is unset if there is nothing to explain.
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
                description: |-
                  notes help to explain a failure: a model request that no rule answered, for example. It is empty if there are
                  none.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              observations:
                description: |-
                  observations are what the latest attempt saw the bot do, which a comparison turns into findings. It is empty for a
                  scenario that observes nothing.
                items:
                  description: Observation is one thing that a check saw a bot do.
                    It holds none of the user's own text, and only shortened ids.
                  properties:
                    amount:
                      description: amount is a measurement. It is unset for a value
                        or a set.
                      properties:
                        count:
                          description: count is the measurement. Unset means 0.
                          format: int64
                          type: integer
                        limitPercent:
                          description: limitPercent is the growth past which the observation's
                            stake applies. Unset means 0.
                          format: int64
                          type: integer
                        noise:
                          description: noise is the largest difference that is not
                            reported. Unset means 0.
                          format: int64
                          type: integer
                        unit:
                          description: unit is what it counts, such as ms.
                          maxLength: 32
                          minLength: 1
                          type: string
                      required:
                      - unit
                      type: object
                    area:
                      description: area is the part of the bot's behaviour.
                      enum:
                      - Access
                      - Guards
                      - Abilities
                      - Replies
                      - ModelRequests
                      - Config
                      - Cost
                      type: string
                    expected:
                      description: expected is what the config leads one to expect.
                        It is unset if that is what was seen.
                      maxLength: 262144
                      type: string
                    items:
                      description: items are the members of a set, such as an agent's
                        tools. It is empty for an empty set, a value or an amount.
                      items:
                        maxLength: 262144
                        type: string
                      maxItems: 131072
                      type: array
                      x-kubernetes-list-type: atomic
                    stake:
                      description: stake says what a difference on the candidate means.
                        Unset means that it is a change, and breaks nothing.
                      enum:
                      - Breaks
                      - BreaksOnOneRelease
                      - BreaksIfAdded
                      type: string
                    subject:
                      description: subject says what was observed. It is the same
                        on both sides of a comparison.
                      maxLength: 262144
                      minLength: 1
                      type: string
                    value:
                      description: value is what was seen. It is unset for a set or
                        an amount.
                      maxLength: 262144
                      type: string
                  required:
                  - area
                  - subject
                  type: object
                maxItems: 16384
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes; -1 before the operator has seen it.
                format: int64
                type: integer
              orderDependent:
                description: |-
                  orderDependent is true if the scenario failed after others in a shared lab, and then passed in a new one. Unset
                  or false means that this was not seen.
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
              rehearsal:
                description: |-
                  rehearsal is what came of starting the candidate on the baseline's state. It is unset in a run that does not
                  rehearse an upgrade, and empty until there is a result.
                properties:
                  lost:
                    description: lost lists what did not work after the upgrade. It
                      is empty if all did.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  lostOnRollback:
                    description: lostOnRollback lists what did not work after the
                      rollback. It is empty if all did.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  migrationMs:
                    description: |-
                      migrationMs is the time from the candidate's start on the old state until it was ready, in milliseconds. It
                      includes Doctor's time if the upgrade takes Doctor. Unset means that the candidate never became ready.
                    format: int64
                    type: integer
                  outcome:
                    description: |-
                      outcome is Works, NeedsRepair (it works only after `openclaw doctor --fix`) or Broken. It is unset until that is
                      known.
                    enum:
                    - Works
                    - NeedsRepair
                    - Broken
                    type: string
                  ownState:
                    description: ownState counts what the baseline found in the copy
                      of your state. Unset means that your state was not tested.
                    properties:
                      jobs:
                        description: jobs is the number of cron jobs that the Gateway
                          has not made for itself. Unset means 0.
                        format: int32
                        type: integer
                      memories:
                        description: memories is the number of memory files in the
                          default agent's workspace. Unset means 0.
                        format: int32
                        type: integer
                      pairings:
                        description: pairings is the number of paired senders. Unset
                          means 0.
                        format: int32
                        type: integer
                      sessions:
                        description: sessions is the number of conversations. Unset
                          means 0.
                        format: int32
                        type: integer
                    type: object
                  rewritten:
                    description: |-
                      rewritten lists the config keys that the candidate changed, the databases that it made or gave another schema,
                      and the files that it removed. It is empty if there were none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 41
                    type: array
                    x-kubernetes-list-type: atomic
                  rollback:
                    description: |-
                      rollback is Safe if the baseline works again on what the candidate left, and otherwise Unsafe. That fails no
                      suite. It is unset until it is known.
                    enum:
                    - Safe
                    - Unsafe
                    type: string
                  untested:
                    description: untested lists what could not be rehearsed, and why.
                      It is empty if all could.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              repeats:
                description: repeats gives the pass rate of a scenario that is repeated.
                  It is unset for any other, and until a run has ended.
                properties:
                  asked:
                    description: asked is the number of runs that were asked for.
                      Unset means 0.
                    format: int32
                    type: integer
                  ended:
                    description: ended is how many have ended, in any way. Unset means
                      0.
                    format: int32
                    type: integer
                  failed:
                    description: failed is how many have ended as Failed. Unset means
                      0.
                    format: int32
                    type: integer
                  needed:
                    description: needed is how many of them must pass. Unset means
                      0.
                    format: int32
                    type: integer
                  passed:
                    description: passed is how many have passed. Unset means 0.
                    format: int32
                    type: integer
                  shown:
                    description: |-
                      shown is the number, counted from 1, of the attempt that stands for the verdict, and whose steps the status has.
                      It is never unset.
                    format: int32
                    type: integer
                type: object
              run:
                description: run identifies the current run. It is unset before the
                  first, and on a scenario that belongs to a suite.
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
                        description: browser is the Chromium image, which only labs
                          with a browser use. Unset means that the manager has none.
                        type: string
                      gateway:
                        description: gateway is the image under test.
                        type: string
                      harness:
                        description: harness is clawqa's own image, for the runner
                          and the provider.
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
                  number:
                    description: number counts this object's runs from 1.
                    format: int64
                    type: integer
                  rerunAnnotation:
                    description: rerunAnnotation is the latest value seen in the clawqa.dev/rerun
                      annotation. It is unset if there was none.
                    type: string
                  stop:
                    description: stop says why the run is ending early. It is unset
                      unless it is.
                    properties:
                      message:
                        description: message is the explanation for people. It is
                          unset if there is nothing to explain.
                        type: string
                      reason:
                        description: reason is one CamelCase word for programs to
                          match. It is unset if there is nothing to explain.
                        type: string
                    type: object
                required:
                - id
                - images
                - number
                type: object
              spans:
                description: spans holds the start and end times of the run's first
                  64 labs. It is empty until a lab is created.
                items:
                  description: LabSpan holds the times at which a lab changed phase,
                    for the report's timeline.
                  properties:
                    booting:
                      description: booting is when the lab's Gateway began to start.
                        It is unset until then.
                      format: date-time
                      type: string
                    ended:
                      description: ended is when the lab's teardown finished. It is
                        unset until then.
                      format: date-time
                      type: string
                    ending:
                      description: ending is when the lab's teardown began. It is
                        unset until then.
                      format: date-time
                      type: string
                    name:
                      description: name of the lab.
                      type: string
                    opened:
                      description: opened is when the lab was created. It may then
                        wait for a node, an image or a credential.
                      format: date-time
                      type: string
                  required:
                  - name
                  - opened
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              startTime:
                description: startTime is when the run started. It is unset until
                  then.
                format: date-time
                type: string
              step:
                description: |-
                  step is the name of the step that ended the latest attempt. It is unset if the attempt passed or no step had
                  started.
                type: string
              steps:
                description: |-
                  steps are the steps that the latest attempt ran. Long lists and texts are cut here; the artifacts have them all.
                  It is empty if no step ran.
                items:
                  description: Step is one step of a flow that ran.
                  properties:
                    details:
                      description: details are the step's own notes, or the reason
                        that it failed. It is unset if there are none.
                      type: string
                    durationMs:
                      description: durationMs is how long the step took, in milliseconds.
                        Unset means 0.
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
                description: |-
                  teardownErrors are the first errors from tearing down this run's labs. Any of them rules out a pass. It is empty
                  if there were none.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              trace:
                description: |-
                  trace holds the last messages of the latest attempt, in the chat and to and from the model. The HTML report draws
                  it. It is empty if there were none.
                items:
                  description: 'Moment is one entry of a trace: a chat message, or
                    a message to or from the model.'
                  properties:
                    atMs:
                      description: atMs is the Unix time in milliseconds.
                      format: int64
                      type: integer
                    kind:
                      description: |-
                        kind is user or bot for a chat message, prompt or result (of a tool) for input to the model, and call (of a tool)
                        or reply for its output.
                      type: string
                    note:
                      description: note lists a message's other parts, such as attachments
                        and reactions. It is unset if there are none.
                      type: string
                    text:
                      description: text is the message's text, or a tool call's arguments.
                        It is unset if there is none.
                      type: string
                    where:
                      description: where is the conversation of a chat message. It
                        is unset for the other kinds.
                      type: string
                    who:
                      description: who is the name of the sender, the model or the
                        tool. Unset means that it is not known.
                      type: string
                  required:
                  - atMs
                  - kind
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              transcript:
                description: transcript is the last part of the conversation with
                  the bot. It is unset if the latest attempt passed.
                type: string
              untested:
                description: |-
                  untested lists the parts of gateway.configFrom that the run does not exercise, and the references in it that
                  could not be resolved. A long list is cut, and an empty one means none.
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
