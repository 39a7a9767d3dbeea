title: The agent builds Lobster Invaders

scenario:
  id: lobster-invaders-build
  surface: workspace
  category: workspace
  capabilities: [file-writing, tools]
  risk: low
  coverage:
    primary: [workspace.builds]
  objective: The agent writes a small game to its workspace, and then edits it.
  successCriteria:
    - The file exists, is titled Lobster Invaders, and has a canvas and a script that parses.
    - An edit stamps it with this run's build id, and leaves the rest as it was.
  docsRefs:
    - docs/concepts/agent-workspace.md
    - docs/tools/index.md
  codeRefs:
    - src/agents/sessions/tools/write.ts
    - src/agents/sessions/tools/edit.ts
  execution:
    config:
      chat: {id: alice, kind: direct}
      file: lobster-invaders.html
      timeoutMs: 180000
  mock:
    rules:
      - match: {prompt: 'build Lobster Invaders as one page, (?P<file>\S+\.html)'}
        calls:
          - tool: write
            args:
              path: '{{file}}'
              content: |
                <!doctype html>
                <meta charset="utf-8">
                <title>Lobster Invaders</title>
                <canvas id="sea" width="400" height="400"></canvas>
                <p>Arrows move, space fires. Build UNSTAMPED</p>
                <script>
                  const pen = sea.getContext("2d");
                  let boat = 190, shots = [];
                  let lobsters = Array.from({length: 8}, (_, i) => ({x: 40 + i * 40, y: 20}));
                  onkeydown = ({key}) => {
                    if (key === "ArrowLeft") boat -= 20;
                    if (key === "ArrowRight") boat += 20;
                    if (key === " ") shots.push({x: boat, y: 370});
                  };
                  const hit = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 16;
                  (function frame() {
                    shots = shots.filter((shot) => (shot.y -= 5) > 0);
                    lobsters = lobsters.filter((lobster) => !shots.some((shot) => hit(shot, lobster)));
                    pen.clearRect(0, 0, 400, 400);
                    pen.font = "20px serif";
                    pen.fillText("⛵", boat, 390);
                    for (const shot of shots) pen.fillText("|", shot.x + 8, shot.y);
                    for (const lobster of lobsters) pen.fillText("🦞", lobster.x, lobster.y += 0.2);
                    if (lobsters.length === 0) pen.fillText("You win", 165, 200);
                    else if (lobsters[0].y > 370) pen.fillText("The lobsters win", 130, 200);
                    else requestAnimationFrame(frame);
                  })();
                </script>
        reply: 'I built {{file}}.'
      - match: {prompt: 'in (?P<file>\S+\.html), replace UNSTAMPED with (?P<build>[\w-]+)'}
        calls:
          - {tool: edit, args: {path: '{{file}}', edits: [{oldText: UNSTAMPED, newText: '{{build}}'}]}}
        reply: Stamped.

flow:
  steps:
    - name: writes the game
      actions:
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`Build Lobster Invaders as one page, ${config.file}, with a canvas, one inline script and the footer "Build UNSTAMPED".`'}
          saveAs: asked
        - &awaitReply
          call: waitForOutboundMessage
          args:
            - ref: state
            - lambda: {params: [message], expr: message.timestamp > asked.timestamp}
            - ref: config.timeoutMs
          saveAs: reply
        - &readGame
          set: game
          value: {expr: 'fs.readFile(path.join(env.gateway.workspaceDir, config.file), "utf8").catch(String)'}
        - assert:
            expr: /<title>Lobster Invaders/.test(game) && game.includes('<canvas') && game.includes('<script')
            message: {expr: '`expected ${config.file} to be a page titled Lobster Invaders with a canvas and a script, got: ${game.slice(0, 300)}`'}
        - try:
            actions:
              - set: compiled
                value: {expr: 'new Function(game.match(/<script[^>]*>([^]*?)<\/script>/)[1])'}
            catchAs: error
            catch:
              - throw: {expr: '`expected the script of ${config.file} to parse, got: ${error}`'}
      detailsExpr: '`${game.length} characters`'

    - name: stamps it with a build id
      actions:
        - set: token
          value: {expr: randomUUID()}
        - set: stamped
          value: {expr: 'game.replace("UNSTAMPED", token)'}
        - call: injectInboundMessage
          args:
            - conversation: {ref: config.chat}
              senderId: alice
              text: {expr: '`In ${config.file}, replace UNSTAMPED with ${token} and change nothing else.`'}
          saveAs: asked
        - *awaitReply
        - *readGame
        - assert:
            expr: game.includes(token) && game === stamped
            message: {expr: '`expected the same page with the build id ${token}, got: ${game.slice(0, 300)}`'}
