title: WhatsApp works again after a restart

scenario:
  id: whatsapp-restart-resume
  surface: channels
  category: channels
  capabilities: [restart]
  risk: high
  coverage:
    primary: [channels.restart-resume]
  objective: The Gateway logs in again from its stored state, and repeats nothing.
  docsRefs: [docs/channels/whatsapp.md]
  codeRefs: [extensions/whatsapp/src/connection-controller.ts]
  execution:
    channel: whatsapp
    config:
      posture: user-path
      chat: {id: driver, kind: direct}

flow:
  steps:
    - name: answers before the restart
      actions:
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_RESTART_BEFORE}]

    - name: answers after the restart
      actions:
        - call: env.gateway.restart
        - call: askForMarker
          args: [{conversation: {ref: config.chat}, prefix: WHATSAPP_QA_RESTART_AFTER}]

    - name: does not replay the first answer
      actions:
        - call: waitForNoTransportOutbound
          args: [{ref: state}, 4000, {sinceIndex: 2, maxReactions: 0}]
