// @ts-check
// Writes a past session through the Gateway's own SDK, which keeps the store's indexes right.
import { existsSync, readFileSync } from "node:fs";

const EXIT_UNSUPPORTED = 20;

/**
 * @type {{sdk: string, agentId: string, session: {
 *   sessionId: string, sessionKey: string, updatedAt: number, label: string,
 *   messages: {role: string, text: string, timestamp: number}[],
 * }}}
 */
const { sdk, agentId, session } = JSON.parse(readFileSync(0, "utf8"));
const { sessionId, sessionKey, updatedAt, label, messages } = session;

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
const transcripts = await load("session-transcript-runtime.js", "appendSessionTranscriptMessageByIdentity");

const scope = { agentId, sessionKey, storePath: store.resolveStorePath(undefined, { agentId }) };
await store.upsertSessionEntry({ ...scope, entry: { sessionId, updatedAt, ...(label && { label }) } });
for (const { role, text, timestamp } of messages) {
  const message = { role, timestamp, content: [{ type: "text", text }] };
  const outcome = await transcripts.appendSessionTranscriptMessageByIdentity({ ...scope, sessionId, now: timestamp, message });
  if (!outcome?.appended) throw new Error(`the store did not take a message for ${sessionKey}`);
}
// The SDK's workers would keep the process alive.
process.stdout.write("\nnull\n", () => process.exit(0));
