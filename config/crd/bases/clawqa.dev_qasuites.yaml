---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: qasuites.clawqa.dev
spec:
  group: clawqa.dev
  names:
    categories:
    - clawqa
    kind: QASuite
    listKind: QASuiteList
    plural: qasuites
    shortNames:
    - qas
    singular: qasuite
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.total
      name: Total
      type: integer
    - jsonPath: .status.passed
      name: Passed
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .status.errored
      name: Errored
      type: integer
    - jsonPath: .status.skipped
      name: Skipped
      type: integer
    - jsonPath: .status.flaky
      name: Flaky
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.gateway.version
      name: OpenClaw
      priority: 1
      type: string
    - jsonPath: .status.nextRunTime
      name: Next
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          QASuite runs scenarios against throw-away OpenClaw Gateways and adds up their verdicts.
          A change to what it tests, a new rerun token, a new commit of a git source or its schedule starts another run.
          An empty spec runs the built-in baseline pack.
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
            default: {}
            description: spec says what to test and how. Every field is optional.
            properties:
              artifacts:
                description: artifacts adds a bucket to the ConfigMaps that hold them.
                  Changing it starts no new run.
                properties:
                  bucket:
                    description: |-
                      bucket is s3://NAME or s3://NAME/PREFIX, with any of the options region, endpoint and use_path_style as its query.
                      It gets every artifact uncut, and clawqa deletes nothing there.
                    maxLength: 512
                    pattern: ^s3://[^\s@/?#]+(/[^\s?#]*)?(\?[^\s@#]*)?$
                    type: string
                  secretRef:
                    description: secretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID
                      and AWS_SECRET_ACCESS_KEY.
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
              compareWith:
                description: |-
                  compareWith makes the suite an upgrade check. Each scenario runs on this baseline and on spec.gateway, the
                  candidate, and a regression fails the suite.
                properties:
                  gateway:
                    description: gateway says how the baseline differs from spec.gateway.
                    minProperties: 1
                    properties:
                      configFrom:
                        description: configFrom is your openclaw.json. Its secrets
                          are stripped, and the lab replaces its endpoints.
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
                        - message: exactly one of the fields in [configMap secret]
                            must be set
                          rule: (has(self.configMap)?1:0)+(has(self.secret)?1:0) ==
                            1
                      configPatch:
                        description: configPatch is the baseline's patch; "" means
                          none.
                        maxLength: 131072
                        type: string
                      env:
                        description: env is the baseline's extra environment; [] means
                          none.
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
                        description: image is the baseline's image.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      installDir:
                        description: installDir is the directory of the baseline's
                          image that holds openclaw.mjs.
                        maxLength: 256
                        type: string
                        x-kubernetes-validations:
                        - message: must be an absolute path
                          rule: self.startsWith('/')
                      plugins:
                        description: plugins are your own plugins. A Gateway that
                          fails to load one runs no scenario.
                        items:
                          description: PluginSource is one plugin.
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
                              description: id is the id of the plugin at path.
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
                        description: pluginsImage holds the channel plugins for the
                          baseline's version of OpenClaw.
                        maxLength: 512
                        pattern: ^\S+$
                        type: string
                      workspaceFrom:
                        description: workspaceFrom puts files, such as AGENTS.md and
                          skills, in the default agent's workspace.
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
                required:
                - gateway
                type: object
              concurrency:
                default: 4
                description: concurrency is the most labs that exist at once. Changing
                  it starts no new run.
                format: int32
                maximum: 128
                minimum: 1
                type: integer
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
              failFast:
                description: failFast cancels the rest of the run once a scenario
                  has failed or errored.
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
              isolation:
                default: Auto
                description: |-
                  isolation is Auto, where scenarios with the same Gateway set-up share a lab that is reset between them,
                  or PerScenario, where each gets a new lab.
                enum:
                - Auto
                - PerScenario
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
              retention:
                description: |-
                  retention is how long a finished run's QAScenarios and artifact ConfigMaps stay, such as 72h. The suite and its
                  verdict always stay. Unset, only later runs displace them.
                maxLength: 32
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
                x-kubernetes-validations:
                - message: must be at least 1m
                  rule: duration(self) >= duration('1m')
              retries:
                default: 0
                description: |-
                  retries is how often a scenario that fails or errors runs again, in a new lab. It also caps a file's
                  retryCount. A pass that took a retry counts as flaky.
                format: int32
                maximum: 5
                minimum: 0
                type: integer
              schedule:
                description: |-
                  schedule runs the suite again at these times: five cron fields, such as "0 3 * * *", or a name such as @daily.
                  A time that falls in a run or a suspension is skipped. Those that the operator was down for give one run.
                maxLength: 256
                type: string
                x-kubernetes-validations:
                - message: must be five cron fields, such as '0 3 * * *', or one of
                    @hourly, @daily, @weekly, @monthly and @yearly; a time zone goes
                    in timeZone
                  rule: self.matches(r'^\s*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|[\w*?,/-]+(\s+[\w*?,/-]+){4})\s*$')
              select:
                description: |-
                  select picks scenarios from the sources. Unset means the baseline pack from the built-in source,
                  and everything from the others.
                properties:
                  capabilities:
                    description: capabilities keeps the scenarios with one of these
                      in scenario.capabilities.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  categories:
                    description: categories keeps the scenarios with one of these
                      as scenario.category.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  exclude:
                    description: exclude removes scenarios by id or glob.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  ids:
                    description: ids are scenario ids or globs such as "thread-*".
                      One that matches nothing is an error.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  lanes:
                    description: lanes keeps the scenarios with one of these in scenario.lane.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  packs:
                    description: packs are named lists of scenarios, such as baseline.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  risks:
                    description: risks keeps the scenarios with one of these as scenario.risk.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  themes:
                    description: themes keeps the scenarios in these directories of
                      their source.
                    items:
                      maxLength: 253
                      pattern: \S
                      type: string
                    maxItems: 1024
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              sources:
                description: |-
                  sources hold the scenario files. A later source overrides an earlier one's id.
                  Unset means the built-in scenarios.
                items:
                  description: Source is one place that scenario files come from.
                  properties:
                    builtin:
                      description: 'builtin is the set of scenarios that comes with
                        clawqa. Write it as `builtin: {}`.'
                      type: object
                    configMap:
                      description: |-
                        configMap names a ConfigMap in this namespace whose keys are scenario files.
                        A double underscore in a key stands for a slash, so chat__dm.yaml has the theme chat.
                      properties:
                        name:
                          description: name of the object.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    git:
                      description: |-
                        git is the scenario files of a repository. Its checkout is their repoRoot, and that of the suite's
                        inline and ConfigMap scenarios unless a later git source follows.
                      properties:
                        interval:
                          description: |-
                            interval is the time between two looks for a new commit of the ref, each of which takes a short-lived pod.
                            A new commit starts a run. Unset means 5m, and 0s never. Changing it starts no new run.
                          maxLength: 32
                          pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                          type: string
                          x-kubernetes-validations:
                          - message: must be 0s, or at least 10s
                            rule: duration(self) == duration('0s') || duration(self)
                              >= duration('10s')
                        path:
                          description: path is the directory of the scenario files,
                            or one file; unset means the whole repository.
                          maxLength: 512
                          type: string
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
                          description: url is https://host/path, http://host/path,
                            ssh://user@host/path or user@host:path. It holds no credentials.
                          maxLength: 512
                          type: string
                          x-kubernetes-validations:
                          - message: must be https://host/path, http://host/path,
                              ssh://user@host/path or user@host:path; credentials
                              go in the Secret that secretRef names
                            rule: self.matches(r'^(https?://[^@/?#\s]+(/[^?#\s]*)?|ssh://([^:@/\s]+@)?[^@/\s]+/\S+|[\w.-]+@[\w.-]+:\S+)$')
                      required:
                      - url
                      type: object
                    inline:
                      description: inline is the text of one scenario file.
                      maxLength: 262144
                      minLength: 1
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: exactly one of the fields in [builtin configMap inline
                      git] must be set
                    rule: (has(self.builtin)?1:0)+(has(self.configMap)?1:0)+(has(self.inline)?1:0)+(has(self.git)?1:0)
                      == 1
                maxItems: 128
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              suspend:
                description: |-
                  suspend starts no more scenarios, and lets those that run finish. The timeout starts afresh when the
                  suite resumes. Changing it starts no new run.
                type: boolean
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
              timeZone:
                description: timeZone is the zone of the schedule, such as Europe/Berlin.
                  Unset means UTC.
                maxLength: 64
                type: string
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
          status:
            default:
              observedGeneration: -1
              phase: Pending
            description: status holds the progress of the current run, and then its
              verdict.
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
              cancelled:
                description: cancelled counts the scenarios that the run stopped or
                  never started.
                format: int32
                type: integer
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
              comparison:
                description: comparison is the outcome of compareWith. The other counts
                  are the candidate's.
                properties:
                  changes:
                    description: changes lists the first twenty scenarios that are
                      not unchanged, regressions first.
                    items:
                      description: Change is one scenario on both sides.
                      properties:
                        baseline:
                          description: baseline is the verdict on the baseline.
                          enum:
                          - Pending
                          - Running
                          - Passed
                          - Failed
                          - Error
                          - Cancelled
                          - Skipped
                          type: string
                        candidate:
                          description: candidate is the verdict on the candidate.
                          enum:
                          - Pending
                          - Running
                          - Passed
                          - Failed
                          - Error
                          - Cancelled
                          - Skipped
                          type: string
                        change:
                          description: change is Regressed, Undecided, StillFailing,
                            Flaky or Fixed.
                          type: string
                        id:
                          description: id of the scenario.
                          type: string
                        why:
                          description: why explains a change that the two verdicts
                            alone do not.
                          type: string
                      required:
                      - baseline
                      - candidate
                      - change
                      - id
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  fixed:
                    description: fixed counts the scenarios that pass on the candidate
                      alone.
                    format: int32
                    type: integer
                  flaky:
                    description: flaky counts the scenarios that passed on both, but
                      needed a retry on the candidate alone.
                    format: int32
                    type: integer
                  regressed:
                    description: regressed counts the scenarios that the candidate
                      broke. Any of them fails the suite.
                    format: int32
                    type: integer
                  stillFailing:
                    description: stillFailing counts the scenarios that fail on both,
                      at the same step and for the same cause.
                    format: int32
                    type: integer
                  unchanged:
                    description: unchanged counts the scenarios that passed on both,
                      or were skipped on both.
                    format: int32
                    type: integer
                  undecided:
                    description: |-
                      undecided counts the scenarios for which one side gave no verdict or skipped, or that failed in different ways.
                      Any of them rules out a pass, unless the candidate passed what the baseline skipped.
                    format: int32
                    type: integer
                required:
                - fixed
                - regressed
                - stillFailing
                - unchanged
                - undecided
                type: object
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
              errored:
                description: errored counts the scenarios that gave no verdict.
                format: int32
                type: integer
              failed:
                description: failed counts the scenarios in which the Gateway misbehaved.
                format: int32
                type: integer
              failures:
                description: failures describes the first ten scenarios that failed
                  or errored.
                items:
                  description: Failure describes a scenario that failed or errored.
                  properties:
                    id:
                      description: id of the scenario.
                      type: string
                    message:
                      description: message is for people.
                      type: string
                    orderDependent:
                      description: orderDependent is true if the scenario failed after
                        others in a shared lab, and then passed in a new one.
                      type: boolean
                    phase:
                      description: phase is Failed or Error.
                      enum:
                      - Pending
                      - Running
                      - Passed
                      - Failed
                      - Error
                      - Cancelled
                      - Skipped
                      type: string
                    reason:
                      description: reason is one CamelCase word for programs to match.
                      type: string
                    scenario:
                      description: scenario is the name of the QAScenario, which has
                        the details.
                      type: string
                    step:
                      description: step is the step that ended the scenario; empty
                        if none had started.
                      type: string
                    transcript:
                      description: transcript is the end of the conversation with
                        the bot.
                      type: string
                  required:
                  - id
                  - phase
                  - scenario
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              flaky:
                description: flaky counts the scenarios that passed on a later attempt.
                format: int32
                type: integer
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
              history:
                description: history holds the last ten runs that have ended, the
                  latest first.
                items:
                  description: PastRun is a run that has ended.
                  properties:
                    commits:
                      description: commits are the commits of its git sources.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    completionTime:
                      description: completionTime is when it ended.
                      format: date-time
                      type: string
                    errored:
                      description: errored counts those that gave no verdict.
                      format: int32
                      type: integer
                    failed:
                      description: failed counts those in which the Gateway misbehaved.
                      format: int32
                      type: integer
                    flaky:
                      description: flaky counts those that passed on a later attempt.
                      format: int32
                      type: integer
                    gateway:
                      description: gateway is what was tested.
                      properties:
                        confined:
                          description: |-
                            confined is true if its labs were shown to reach nothing outside. If it is false, whatever in your files could reach
                            outside was turned off, and untested says why and what. It is unset for a Gateway with none of your files.
                          type: boolean
                        digest:
                          description: digest of the image, as the kubelet reported
                            it.
                          type: string
                        plugins:
                          additionalProperties:
                            type: string
                          description: plugins gives the version of each of the transport's
                            channel plugins, by id.
                          type: object
                        version:
                          description: version of OpenClaw, as the Gateway reported
                            it.
                          type: string
                      type: object
                    message:
                      description: message is for people.
                      type: string
                    number:
                      description: number of the run.
                      format: int64
                      type: integer
                    passed:
                      description: passed counts those that passed at the first attempt.
                      format: int32
                      type: integer
                    phase:
                      description: phase is its verdict. One that a later run cut
                        short is Cancelled, with the reason Superseded.
                      enum:
                      - Pending
                      - Running
                      - Passed
                      - Failed
                      - Error
                      - Cancelled
                      - Skipped
                      type: string
                    reason:
                      description: reason is one CamelCase word for programs to match.
                      type: string
                    startTime:
                      description: startTime is when it started.
                      format: date-time
                      type: string
                    total:
                      description: total is the number of scenarios selected.
                      format: int32
                      type: integer
                    trigger:
                      description: trigger is what started it.
                      enum:
                      - Change
                      - Rerun
                      - Schedule
                      - Commit
                      type: string
                  required:
                  - number
                  - phase
                  type: object
                type: array
                x-kubernetes-list-type: atomic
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
              nextRunTime:
                description: nextRunTime is when the schedule starts the next run.
                  It is unset during a run and a suspension.
                format: date-time
                type: string
              observedGeneration:
                description: observedGeneration is the generation of the spec that
                  this status describes; -1 before the operator has seen it.
                format: int64
                type: integer
              overrides:
                description: overrides lists the first ids that a later source took
                  over from an earlier one.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              passed:
                description: passed counts the scenarios that passed at the first
                  attempt.
                format: int32
                type: integer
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
              polls:
                description: polls are the refs of the git sources that are watched
                  for a new commit once the run is over.
                items:
                  description: Poll is the watch on one ref of a repository.
                  properties:
                    count:
                      description: count is the number of polls since the run ended.
                      format: int64
                      type: integer
                    error:
                      description: error says why the latest poll failed. It does
                        not change the verdict.
                      type: string
                    nextTime:
                      description: nextTime is when the next poll is due.
                      format: date-time
                      type: string
                    ref:
                      description: ref as it was given.
                      type: string
                    url:
                      description: url of the repository.
                      type: string
                  required:
                  - nextTime
                  - url
                  type: object
                type: array
                x-kubernetes-list-type: atomic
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
              skipped:
                description: skipped counts the scenarios that do not apply to this
                  lane.
                format: int32
                type: integer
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
              teardownErrors:
                description: teardownErrors are the first errors from tearing down
                  this run's labs. Any of them rules out a pass.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              timings:
                description: timings are the 64 longest groups of the last run that
                  was not stopped early. The next starts the longest first.
                items:
                  description: Timing is how long a group of scenarios that can share
                    a lab took.
                  properties:
                    group:
                      description: group is the hash of the scenarios' set-up, or
                        the id of one that has a lab of its own.
                      type: string
                    scenarios:
                      description: scenarios is how many of them ran.
                      format: int32
                      type: integer
                    totalMs:
                      description: totalMs is the sum of their times, in milliseconds.
                      format: int64
                      type: integer
                  required:
                  - group
                  - scenarios
                  - totalMs
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              total:
                description: total is the number of scenarios selected. Once the run
                  is over, the other counts add up to it.
                format: int32
                type: integer
              trigger:
                description: |-
                  trigger is what started the current run: Change (the suite is new, or its spec or what that names has changed),
                  Rerun (the annotation), Schedule or Commit.
                enum:
                - Change
                - Rerun
                - Schedule
                - Commit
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
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 63 characters, since it becomes a label
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
