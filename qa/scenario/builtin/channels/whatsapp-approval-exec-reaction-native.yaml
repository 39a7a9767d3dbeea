title: A WhatsApp reaction approves a command

scenario:
  id: whatsapp-approval-exec-reaction-native
  surface: channels
  category: channels
  capabilities: [approvals]
  risk: high
  coverage:
    primary: [channels.native-approvals]
  objective: An approver's thumbs-up on the prompt allows the command once.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/approval-reactions.ts]
  execution:
    channel: whatsapp
    config:
      posture: native-approval
      chat: {id: driver, kind: direct}
      gatewayOverrides:
        approvals:
          exec: {enabled: true, mode: session}

flow:
  steps:
    - name: shows the prompt
      actions:
        - {call: newMarker, args: [WHATSAPP_QA_EXEC_REACTION_APPROVAL], saveAs: marker}
        - call: requestApproval
          args: [{conversation: {ref: config.chat}, kind: exec, marker: {ref: marker}}]
          saveAs: id
        - waitForOutbound:
            conversation: {ref: config.chat}
            textIncludes: {ref: marker}
            timeoutMs: 120000
          saveAs: prompt
        - assert:
            expr: "['Exec approval required', id, 'React with:', '👍'].every((part) => prompt.text.includes(part))"
            message: expected the prompt to have its heading, its id and the reactions

    - name: takes the reaction as the decision
      actions:
        - call: injectReaction
          args: [{messageId: {ref: prompt.id}, emoji: 👍}]
        - call: env.gateway.call
          args: [exec.approval.waitDecision, {id: {ref: id}}, {timeoutMs: 65000}]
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
                expr: message.id !== prompt.id && message.text.includes(id) && message.text.includes('Exec approval allow-once')
            - 120000
