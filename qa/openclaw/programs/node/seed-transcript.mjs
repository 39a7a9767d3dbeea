// @ts-check
// Writes sessions, and any messages of theirs, through the Gateway's own SDK, which keeps the store's indexes right.
import { existsSync, readFileSync } from "node:fs";

const EXIT_UNSUPPORTED = 20;

/**
 * @type {{
 *   sdk: string,
 *   entries: {agentId: string, sessionKey: string, entry: {sessionId: string}}[],
 *   messages: {role: string, text: string, timestamp: number, toolCalls?: {id: string, name: string}[], toolCallId?: string, toolName?: string}[],
 * }}
 */
const { sdk, entries, messages } = JSON.parse(readFileSync(0, "utf8"));

/** @param {string} file @param {string[]} functions */
async function load(file, ...functions) {
  const module = existsSync(`${sdk}/${file}`) ? await import(`${sdk}/${file}`) : {};
  const missing = functions.find((name) => typeof module[name] !== "function");
  if (missing) {
    console.error(`the Gateway's SDK has no ${missing} in ${file}`);
    process.exit(EXIT_UNSUPPORTED);
  }
  return module;
}
const store = await load("session-store-runtime.js", "resolveStorePath", "upsertSessionEntry");
const transcripts = messages.length > 0 && (await load("session-transcript-runtime.js", "appendSessionTranscriptMessageByIdentity"));

for (const { agentId, sessionKey, entry } of entries) {
  const scope = { agentId, sessionKey, storePath: store.resolveStorePath(undefined, { agentId }) };
  await store.upsertSessionEntry({ ...scope, entry });
  for (const { text, toolCalls = [], ...rest } of messages) {
    const calls = toolCalls.map((call) => ({ type: "toolCall", ...call, arguments: {} }));
    const message = { ...rest, content: [...(text ? [{ type: "text", text }] : []), ...calls] };
    const outcome = await transcripts.appendSessionTranscriptMessageByIdentity({ ...scope, sessionId: entry.sessionId, now: rest.timestamp, message });
    if (!outcome?.appended) throw new Error(`the store did not take a message for ${sessionKey}`);
  }
}
// The SDK's workers would keep the process alive.
process.stdout.write("\nnull\n", () => process.exit(0));
