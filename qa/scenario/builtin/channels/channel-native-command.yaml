title: A command from the channel's menu is answered by the Gateway

scenario:
  id: channel-native-command
  surface: channel
  category: channels
  capabilities: [channel-contract, native-commands]
  risk: high
  coverage:
    primary: [channels.native-commands]
  objective: With text commands turned off, /help still works as a native command.
  successCriteria:
    - The reply is the help text, which names other commands.
  docsRefs:
    - docs/tools/slash-commands.md
  codeRefs:
    - src/auto-reply/commands-registry.ts
  # The files of the channel-contract pack share a Gateway as long as this patch and the policy are the same in each.
  gatewayConfigPatch:
    commands: {text: false}
  execution:
    transportPolicy: {requireGroupMention: true, senderAllowlist: [driver], topLevelReplies: true}
    config:
      requiredCapabilities: [native-commands]
      chats:
        - {needs: rooms, conversation: {id: qa-room, kind: channel}}
        - {needs: direct-messages, conversation: {id: driver, kind: direct}}
      timeoutMs: 90000

flow:
  steps:
    - name: answers /help
      actions:
        - set: chat
          value: {expr: 'config.chats.find((chat) => !transport.lacks[chat.needs])'}
        - call: transport.sendNativeCommand
          args: [{conversation: {ref: chat.conversation}, senderId: driver, command: help}]
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: 'true'}
            - ref: config.timeoutMs
          saveAs: reply
        - assert:
            expr: reply.text.includes('/status') && reply.text.includes('/commands')
            message: {expr: '`expected the help text, got: ${reply.text}`'}
        - assert:
            expr: reply.conversation.id === chat.conversation.id
            message: {expr: '`expected the reply in ${chat.conversation.id}, got it in ${reply.conversation.id}`'}
      detailsExpr: reply.text
