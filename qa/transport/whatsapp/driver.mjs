// Runs the QA driver that @openclaw/whatsapp publishes, for the adapter.
// Each line on the socket is JSON: {id, method, params} in, and {id, result}, {id, error}, {observed} or {closed} out.
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { registerHooks } from "node:module";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const connectTries = 5;
const connectPauseMs = 10_000;
const transient = /connection closed|conflict|pending notifications/i;
const longestTimerMs = 2 ** 31 - 1;
/** Baileys decrypts what has arrived, and holds it for up to 100 ms, before the session sees it. */
const decryptMs = 150;
/** An empty WebSocket ping, masked as a client's frames must be. */
const ping = Buffer.from([0x89, 0x80, 1, 2, 3, 4]);

// libsignal prints whole sessions, private keys included.
for (const level of /** @type {const} */ (["log", "info", "warn", "error"])) console[level] = () => {};

const install = process.env.CLAWQA_INSTALL_DIR;
const adapter = connect(String(process.env.CLAWQA_SOCKET));
/** @param {object} message */
const tell = (message) => adapter.write(JSON.stringify(message) + "\n");
/** @param {unknown} error */
const describe = (error) => (error instanceof Error ? error.message : JSON.stringify(error));

/** @type {any} */
let session;
/** @type {import("node:stream").Duplex} */
let wire;

subscribe("http.client.request.start", (message) => {
  const { request } = /** @type {{request: import("node:http").ClientRequest}} */ (message);
  if (request.hasHeader("upgrade")) request.once("upgrade", (_, socket) => (wire = socket));
});

// The plugin imports the Gateway as a peer, which an image does not keep in a node_modules.
registerHooks({
  resolve: (specifier, context, next) =>
    next(specifier, specifier.startsWith("openclaw/") ? { ...context, parentURL: pathToFileURL(`${install}/${process.env.CLAWQA_LAUNCHER}`).href } : context),
});

/** @param {string} authDir */
async function start(authDir) {
  const plugin = `${install}/${process.env.CLAWQA_PLUGIN}`;
  // An image that bundles the plugin has its interface at the top.
  const api = await import(pathToFileURL(existsSync(`${plugin}/api.js`) ? `${plugin}/api.js` : `${plugin}/dist/api.js`).href);
  for (let attempt = 1; !session; attempt++) {
    try {
      session = await api.startWhatsAppQaDriverSession({ authDir, waitForPendingNotifications: true });
    } catch (error) {
      if (attempt === connectTries || !transient.test(describe(error))) throw error;
      await sleep(connectPauseMs);
    }
  }
  relayObservations().catch((error) => tell({ closed: describe(error) }));
}

/** Ends only when the session does. What was queued while the driver was away is no part of this lab. */
async function relayObservations() {
  const told = new Set(session.getObservedMessages());
  for (;;) {
    const observed = await session.waitForMessage({ match: (/** @type {object} */ message) => !told.has(message), timeoutMs: longestTimerMs });
    told.add(observed);
    tell({ observed });
  }
}

/** The session takes up to a minute to notice a dead connection, and offers no round trip of its own. */
async function sync() {
  const answered = once(wire, "data");
  wire.write(ping);
  await answered;
  await sleep(decryptMs);
}

/** @param {any} value */
const withBuffer = (value) => (value?.base64 === undefined ? value : Buffer.from(value.base64, "base64"));

/** @param {{id: number, method: string, params: any[]}} request */
async function answer({ id, method, params }) {
  try {
    if (method === "start") tell({ id, result: await start(params[0]) });
    else if (method === "sync") tell({ id, result: await sync() });
    else tell({ id, result: await session[method](...params.map(withBuffer)) });
  } catch (error) {
    tell({ id, error: describe(error) });
  }
}

for await (const line of createInterface({ input: adapter })) void answer(JSON.parse(line));
await session?.close();
process.exit(0);
