// @ts-check
// Attachments, between the bus's inline form and the Gateway's media store.
import { loadOutboundMediaFromUrl, saveMediaBuffer, toInboundMediaFacts } from "./sdk.js";

/** @import { Attachment, Message } from "./bus.js" */

const MAX_ATTACHMENT_BYTES = 16 * 1024 * 1024;

/**
 * Also counts the attachments that cannot be stored, which do not stop the turn.
 * @param {Message} message
 */
export async function storeAttachments(message) {
  const stored = message.attachments.map(async ({ contentBase64, mimeType, fileName, url, mediaFactCarrier }) => {
    const fact = { contentType: mimeType, fileName, messageId: message.id };
    if (!contentBase64 && !url) throw new Error("it has no content");
    if (!contentBase64) return { ...fact, url };
    const saved = await saveMediaBuffer(Buffer.from(contentBase64, "base64"), mimeType, "inbound", MAX_ATTACHMENT_BYTES, fileName);
    return mediaFactCarrier === "media-store-url" ? { ...fact, url: `media://inbound/${saved.id}` } : { ...fact, path: saved.path };
  });
  const facts = (await Promise.allSettled(stored)).flatMap((one) => (one.status === "fulfilled" ? [one.value] : []));
  return { media: toInboundMediaFacts(facts), lost: stored.length - facts.length };
}

/**
 * @param {string} mediaUrl
 * @param {Parameters<typeof loadOutboundMediaFromUrl>[1]} access Which local files the Gateway lets this send read.
 * @returns {Promise<Attachment>}
 */
export async function loadAttachment(mediaUrl, access) {
  const { buffer, kind, contentType, fileName } = await loadOutboundMediaFromUrl(mediaUrl, {
    ...access,
    maxBytes: MAX_ATTACHMENT_BYTES,
    optimizeImages: false,
  });
  return {
    kind: kind === "image" || kind === "video" || kind === "audio" ? kind : "file",
    mimeType: contentType ?? "application/octet-stream",
    fileName,
    contentBase64: buffer.toString("base64"),
  };
}
