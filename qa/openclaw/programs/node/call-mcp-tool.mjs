// @ts-check
// Calls one tool of an MCP server that Node runs on stdio.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const EXIT_UNSUPPORTED = 20;
const EXIT_MISBEHAVED = 21;

/** What the server did wrong, as opposed to a fault of this program. */
class ServerError extends Error {}

/** @type {{server: string, sessionKey: string, name: string, args: object | null}} */
const { server, sessionKey, name, args } = JSON.parse(readFileSync(0, "utf8"));
if (!existsSync(server)) {
  console.error(`the Gateway has no ${server}`);
  process.exit(EXIT_UNSUPPORTED);
}
const env = { ...process.env, OPENCLAW_TOOLS_MCP_AGENT_SESSION_KEY: sessionKey };
const child = spawn(process.execPath, [server], { env, stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

/** @param {object} message */
const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** @param {string} method @param {object} params */
async function request(method, params) {
  send({ id: method, method, params });
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const answer = line.value.startsWith("{") ? JSON.parse(line.value) : {};
    if (answer.id !== method) continue;
    if (answer.error) throw new ServerError(`${method}: ${answer.error.message}`);
    return answer.result;
  }
  throw new ServerError(`the MCP server exited without answering ${method}`);
}

try {
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "clawqa", version: "1" } });
  send({ method: "notifications/initialized" });
  /** @type {{tools: {name: string}[]}} */
  const { tools } = await request("tools/list", {});
  const names = tools.map((tool) => tool.name);
  if (!names.includes(name)) throw new ServerError(`MCP tool missing: ${name}; available tools: ${names.join(", ")}`);
  console.log(JSON.stringify(await request("tools/call", { name, arguments: args ?? {} })));
} catch (error) {
  console.error(String(error));
  process.exitCode = error instanceof ServerError ? EXIT_MISBEHAVED : 1;
} finally {
  child.kill("SIGKILL");
}
