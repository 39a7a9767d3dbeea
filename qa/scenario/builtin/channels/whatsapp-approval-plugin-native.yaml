title: An allowed plugin action is reported on WhatsApp

scenario:
  id: whatsapp-approval-plugin-native
  surface: channels
  category: channels
  capabilities: [approvals]
  risk: high
  coverage:
    primary: [channels.native-approvals]
  objective: A plugin approval is shown in the chat, and so is its grant.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/approval-handler.runtime.ts]
  execution:
    channel: whatsapp
    config:
      posture: native-approval
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        approvals:
          exec: {enabled: true, mode: session}
          plugin: {enabled: true, mode: session}

flow:
  steps:
    - name: shows the prompt
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_PLUGIN_APPROVAL], saveAs: marker}
        - call: requestApproval
          args: [{conversation: {ref: config.chat}, kind: plugin, marker: {ref: marker}}]
          saveAs: id
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: 120000
          saveAs: prompt
        - assert:
            expr: "['Plugin approval required', id, 'React with:', '👍'].every((part) => prompt.text.includes(part))"
            message: expected the prompt to have its heading, its id and the reactions

    - name: takes the decision
      actions:
        - call: env.gateway.call
          args: [plugin.approval.resolve, {id: {ref: id}, decision: allow-once}]
        - call: env.gateway.call
          args: [plugin.approval.waitDecision, {id: {ref: id}}, {timeoutMs: 65000}]
          saveAs: outcome
        - assert:
            expr: outcome.decision === 'allow-once'
            message: {expr: '`expected the decision allow-once, got ${outcome.decision}`'}

    - name: tells of the decision
      actions:
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda:
                params: [message]
                expr: message.id !== prompt.id && message.text.includes(id) && message.text.includes('Plugin approval allowed once')
            - 120000
