// @ts-check
// Runs the agent on an admitted message and puts its replies on the bus.
import { dispatchTurn, mediaRoots, resolveOutboundMediaUrls } from "./sdk.js";
import { CHANNEL } from "./account.js";
import { send } from "./bus.js";
import { loadAttachment } from "./media.js";
import { Preview } from "./preview.js";
import { conversationTarget } from "./target.js";

/** @import { Account } from "./account.js" */
/** @import { Message, Outbound } from "./bus.js" */
/** @import { Admitted } from "./inbound.js" */

/**
 * Resolves when the dispatch is over. If the session was busy the Gateway has only queued the message
 * by then, and `settled` resolves once the queued turn has run.
 * @param {Account} account
 * @param {Message} message
 * @param {Admitted} admitted
 * @returns {Promise<{ settled: Promise<void> }>}
 */
export async function runTurn(account, message, admitted) {
  /** @type {NonNullable<Outbound["toolCalls"]>} */
  const toolCalls = [];
  /** @type {unknown[]} */
  const undelivered = [];
  const place = { to: conversationTarget(message.conversation), threadId: message.threadId, replyToId: message.id };
  const preview = account.previews ? new Preview(account) : undefined;
  const notQueued = Promise.resolve();
  let settled = notQueued;
  let settle = () => {};
  await dispatchTurn({
    ...admitted,
    channel: CHANNEL,
    accountId: account.accountId,
    delivery: {
      observeMessageSent: true,
      onError: (error) => void undelivered.push(error),
      async deliver(payload, { kind }) {
        const { text = "", isError } = payload;
        const attachments = await Promise.all(
          resolveOutboundMediaUrls(payload).map(async (url) => loadAttachment(url, { mediaLocalRoots: await mediaRoots(admitted.cfg, admitted.route.agentId) })),
        );
        if (!text.trim() && attachments.length === 0) return { visibleReplySent: false };
        const reply = { ...place, text, isError, attachments, toolCalls };
        const id = await (preview ? preview.replace(reply, kind === "final") : send(account, reply));
        return { visibleReplySent: true, messageIds: [id] };
      },
    },
    replyPipeline: {},
    replyOptions: {
      allowToolLifecycleWhenProgressHidden: true,
      onPartialReply: preview && (({ text = "" }) => preview.update({ ...place, text, toolCalls })),
      onToolStart({ name, phase, args }) {
        if (name && phase === "start") toolCalls.push({ name, arguments: args });
      },
      turnAdoptionLifecycle: {
        admission: "cancel-only",
        onAdopted() {},
        onDeferred() {
          settled = new Promise((resolve) => (settle = resolve));
        },
        onSettled: () => settle(),
      },
    },
  }).finally(() => settled === notQueued && preview?.end());
  // The Gateway only logs a reply that could not be delivered, which would leave the bot looking silent.
  if (undelivered.length > 0) throw undelivered[0];
  return { settled: settled.then(() => preview?.end()) };
}
