title: Write down what the model is sent, and what the Gateway says of itself
scenario: {id: look, surface: dm, execution: {timeoutMs: 600000}}
flow:
  steps:
    - name: looks
      actions:
        - set: shown
          value: []
        - forEach:
            items:
              - {conversation: {id: driver, kind: direct}, text: "Reply exactly `FIRST`"}
              - {conversation: {id: room, kind: group}, text: "@openclaw Reply exactly `SECOND`"}
              - {conversation: {id: driver, kind: direct}, text: /tts status}
            item: turn
            actions:
              - sendInbound: {conversation: {ref: turn.conversation}, senderId: driver, text: {ref: turn.text}}
                saveAs: asked
              - call: waitForOutboundMessage
                args: [{ref: state}, {lambda: {params: [m], expr: m.timestamp > asked.timestamp}}, 120000]
                saveAs: reply
              - call: fetchJson
                args: [{expr: env.mock.baseUrl + '/debug/last-request'}]
                saveAs: request
              - assert: shown.push(reply.text, request.raw) > 0
        - forEach:
            items: [exec.approval.list, plugin.approval.list, device.pair.list, tts.status]
            item: method
            actions:
              - assert: shown.push(JSON.stringify(await env.gateway.call(method, {}))) > 0
        - call: fs.writeFile
          args: [{expr: env.outputDir + '/shown.txt'}, {expr: "shown.join('\\n')"}]
