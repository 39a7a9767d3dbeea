// @ts-check
// The plugin's side of the bus's HTTP API.
import { connect } from "node:net";
import { createInterface } from "node:readline";

/** @import { Account } from "./account.js" */

/**
 * @typedef {object} Attachment
 * @property {string} [id]
 * @property {"image" | "video" | "audio" | "file"} kind
 * @property {string} mimeType
 * @property {string} [fileName]
 * @property {string} [contentBase64]
 * @property {string} [url]
 * @property {"path" | "media-store-url"} [mediaFactCarrier]
 */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {{ id: string, kind: "direct" | "channel" | "group", title?: string }} conversation
 * @property {string} senderId
 * @property {string} [senderName]
 * @property {boolean} [senderIsBot]
 * @property {string} text
 * @property {number} timestamp
 * @property {string} [threadId]
 * @property {string} [threadTitle]
 * @property {string} [replyToId]
 * @property {{ name: string }} [nativeCommand]
 * @property {Attachment[]} attachments
 */

/**
 * @typedef {object} Outbound
 * @property {string} to
 * @property {string} text
 * @property {string} [threadId]
 * @property {string} [replyToId]
 * @property {boolean} [isError]
 * @property {Attachment[]} [attachments]
 * @property {{ name: string, arguments?: Record<string, unknown> }[]} [toolCalls]
 */

const KEY_TIMEOUT_MS = 10_000;

/** @type {string | undefined} */
let key;

/** The agent can read the config and the environment, so the key comes from a socket that answers only the Gateway process. */
async function readKey() {
  const path = process.env.CLAWQA_KEY_SOCKET;
  if (!path) throw new Error("CLAWQA_KEY_SOCKET is not set: qa-channel works only inside a clawqa lab");
  const socket = connect({ path, signal: AbortSignal.timeout(KEY_TIMEOUT_MS) });
  try {
    for await (const line of createInterface({ input: socket })) return line;
  } finally {
    socket.destroy();
  }
  throw new Error("the lab gives the qa-channel key to the Gateway process only");
}

/**
 * @param {Account} account
 * @param {"receive" | "take" | "finish" | "fault" | "send" | "action"} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function callBus(account, route, body, signal) {
  key ??= await readKey();
  const response = await fetch(new URL(`/plugin/${route}`, account.baseUrl), {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });
  const answer = /** @type {{ error?: string }} */ (await response.json());
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Says something as the bot, and returns the new message's id.
 * @param {Account} account
 * @param {Outbound} outbound
 * @returns {Promise<string>}
 */
export async function send(account, outbound) {
  const { message } = await callBus(account, "send", { ...outbound, senderId: account.botUserId, senderName: account.botDisplayName });
  return message.id;
}
