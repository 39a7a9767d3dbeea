// @ts-check
// What the Gateway sends unprompted: cron results, announcements, and the agent's `message` tool.
import { jsonResult } from "./sdk.js";
import { CHANNEL, resolveAccount } from "./account.js";
import { callBus, send } from "./bus.js";
import { loadAttachment } from "./media.js";
import { parseTarget } from "./target.js";

/** @import { ChannelOutboundAdapter, ChannelMessageActionAdapter, ChannelMessageActionContext } from "./sdk.js" */

/** @type {NonNullable<ChannelOutboundAdapter["sendText"]>} */
async function deliver({ cfg, to, text, threadId, replyToId, mediaUrl, mediaAccess, mediaLocalRoots, mediaReadFile }) {
  const attachments = mediaUrl ? [await loadAttachment(mediaUrl, { mediaAccess, mediaLocalRoots, mediaReadFile })] : [];
  const outbound = { to, text, attachments, threadId: threadId?.toString(), replyToId: replyToId ?? undefined };
  return { channel: CHANNEL, messageId: await send(resolveAccount(cfg), outbound) };
}

/** @type {ChannelOutboundAdapter} */
export const outbound = {
  deliveryMode: "direct",
  sendText: deliver,
  sendMedia: deliver,
};

/**
 * The Gateway assumes the agent's own conversation for an action that names none, except for these.
 * The plugin does so instead, and must then keep the agent out of other conversations itself.
 * @type {ChannelMessageActionContext["action"][]}
 */
const SELF_SCOPED = ["edit", "search"];

/** @param {ChannelMessageActionContext} context */
function destination({ action, params, toolContext, conversationReadOrigin }) {
  if (!SELF_SCOPED.includes(action) || conversationReadOrigin === "direct-operator") return params.to;
  const current = toolContext?.currentChannelProvider === CHANNEL ? toolContext.currentChannelId : undefined;
  const named = String(params.to ?? params.channelId ?? current);
  if (!current || parseTarget(named).id !== parseTarget(current).id) throw new Error(`${action} works only in the current conversation`);
  return named;
}

/** @type {ChannelMessageActionAdapter} */
export const actions = {
  describeMessageTool: () => ({
    actions: ["send", "thread-create", "thread-reply", "react", "edit", "delete", "read", "reactions", "search"],
  }),
  // A send goes the Gateway's own way, through `outbound`, as it does on a real channel.
  supportsAction: ({ action }) => action !== "send",
  // The Gateway then knows that the answer has been given, and does not post it again.
  extractToolSend: ({ args: { action, channelId, threadId } }) =>
    action === "thread-reply" && channelId && threadId ? { to: `channel:${channelId}`, threadId: String(threadId) } : null,
  providerOwnedReadGates: SELF_SCOPED,
  async handleAction(context) {
    const { cfg, action, params, toolContext } = context;
    const messageId = params.messageId ?? (action === "react" ? toolContext?.currentMessageId : undefined);
    const args = { ...params, to: destination(context), messageId };
    return jsonResult(await callBus(resolveAccount(cfg), "action", { name: action, args }));
  },
};
