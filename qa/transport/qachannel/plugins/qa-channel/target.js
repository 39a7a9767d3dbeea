// @ts-check
// Addresses: dm:<id>, channel:<id>, group:<id> and thread:<channelId>/<threadId>. A bare id is a DM.

/** @typedef {{ kind: "direct" | "channel" | "group", id: string, threadId?: string }} Place */

/**
 * @param {string} target
 * @returns {Place}
 */
export function parseTarget(target) {
  const [, prefix, id = target.trim()] = /^(dm|channel|group|thread):(.+)$/s.exec(target.trim()) ?? [];
  if (prefix === "thread") {
    const [room = "", ...thread] = id.split("/");
    return { kind: "channel", id: room, threadId: thread.join("/") };
  }
  return { kind: prefix === "channel" || prefix === "group" ? prefix : "direct", id };
}

/**
 * The address of a conversation, without its thread.
 * @param {Place} place
 */
export function conversationTarget({ kind, id }) {
  return `${kind === "direct" ? "dm" : kind}:${id}`;
}

/**
 * What the Gateway routes by. A thread is a peer of its own, unless threads go by their room.
 * @param {Place} place
 * @param {{ plainIds?: boolean, threadsByRoom?: boolean }} account With plain ids a peer has no kind before its id, as on a real channel.
 */
export function routingPeer(place, { plainIds, threadsByRoom }) {
  if (place.threadId && !threadsByRoom) return { kind: place.kind, id: plainIds ? `${place.id}/${place.threadId}` : `thread:${place.id}/${place.threadId}` };
  return { kind: place.kind, id: plainIds ? place.id : conversationTarget(place) };
}
