title: The Control UI and a DM share one conversation

scenario:
  id: control-ui-chat
  surface: control-ui
  category: ui
  capabilities: [control-ui, browser]
  risk: medium
  coverage:
    primary: [ui.control-chat]
    secondary: [channels.dm]
  objective: What is said in a DM shows in the Control UI, and a question typed there is answered from the same session.
  successCriteria:
    - The page, in a real browser, shows the bot's answer to a DM.
    - A question typed into the page is answered on the page, with a token that only the DM held.
  docsRefs:
    - docs/web/control-ui.md
    - docs/tools/browser.md
  codeRefs:
    - src/gateway/control-ui.ts
    - src/gateway/server-methods/chat-send-handler.ts
  execution:
    config:
      timeoutMs: 120000
      answerTimeoutMs: 120000
  mock:
    rules:
      - match: {prompt: 'which parcel is mine', history: 'my parcel is (?P<parcel>[\w-]+)'}
        reply: 'Yours is {{parcel}}.'
      - match: {prompt: 'my parcel is (?P<parcel>[\w-]+)'}
        reply: 'Tracking {{parcel}}.'

flow:
  steps:
    - name: answers a DM
      actions:
        - set: token
          value: {expr: randomUUID()}
        - call: injectInboundMessage
          args:
            - conversation: {id: alice, kind: direct}
              senderId: alice
              text: {expr: '`My parcel is ${token}`'}
        - call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: 'message.text.includes(`Tracking ${token}`)'}
            - ref: config.timeoutMs

    - name: shows that answer in the Control UI
      actions:
        - call: waitForBrowserReady
          args: [{ref: env}, {timeoutMs: {ref: config.timeoutMs}}]
        - call: webOpenPage
          args:
            - url: {expr: "(await fetchJson(`${lab.baseUrl}/api/bootstrap`)).controlUiEmbeddedUrl"}
              timeoutMs: {ref: config.timeoutMs}
          saveAs: page
        - call: webWait
          args: [{pageId: {ref: page.pageId}, text: {expr: '`Tracking ${token}`'}, timeoutMs: {ref: config.timeoutMs}}]

    - name: answers a question typed there from the DM's history
      actions:
        - call: webType
          args:
            - pageId: {ref: page.pageId}
              selector: .agent-chat__composer-combobox textarea >> visible=true >> nth=0
              text: Which parcel is mine?
              submit: true
              timeoutMs: {ref: config.timeoutMs}
        - call: webWait
          args: [{pageId: {ref: page.pageId}, text: {expr: '`Yours is ${token}`'}, timeoutMs: {ref: config.answerTimeoutMs}}]
