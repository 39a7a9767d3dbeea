// @ts-check
// The senders who always need pairing, so that a scenario can use the Gateway's store of pairings under any policy.
import { getRuntime } from "./sdk.js";
import { CHANNEL, DEFAULT_ACCOUNT } from "./account.js";

/** @import { Message } from "./bus.js" */

export const NOT_PAIRED = "You are not paired.";

/** @typedef {{ channel: string, accountId: string, id: string }} Pairing */

/**
 * `pairing:ID` pairs on this channel. `paired:CHANNEL:ACCOUNT:ID` is looked up among another channel's pairings.
 * @param {Message} message
 * @returns {Pairing | undefined}
 */
export function pairingOf({ conversation, senderId }) {
  if (conversation.kind !== "direct") return undefined;
  const [, newcomer] = /^pairing:(.+)$/.exec(senderId) ?? [];
  if (newcomer) return { channel: CHANNEL, accountId: DEFAULT_ACCOUNT, id: newcomer };
  const [, channel, accountId, id] = /^paired:([^:]+):([^:]+):(.+)$/.exec(senderId) ?? [];
  return channel && accountId && id ? { channel, accountId, id } : undefined;
}

/**
 * Returns what to tell a sender whom the Gateway has not paired, and otherwise nothing.
 * @param {Pairing} pairing
 */
export async function challenge({ channel, accountId, id }) {
  const store = getRuntime().channel.pairing;
  if ((await store.readAllowFromStore({ channel, accountId })).includes(id)) return undefined;
  if (channel !== CHANNEL) return NOT_PAIRED;
  const { code } = await store.upsertPairingRequest({ channel, accountId, id });
  return `Pairing code: ${code}`;
}
