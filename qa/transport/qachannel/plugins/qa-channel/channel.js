// @ts-check
// The channel as the Gateway sees it.
import { buildChannelOutboundSessionRoute, sessionOfThread } from "./sdk.js";
import { CHANNEL, groups, listAccountIds, resolveAccount } from "./account.js";
import { actions, outbound } from "./outbound.js";
import { startAccount } from "./receive.js";
import { conversationTarget, parseTarget, routingPeer } from "./target.js";

/** @import { ChannelPlugin } from "./sdk.js" */
/** @import { Account } from "./account.js" */

/** @type {ChannelPlugin<Account>} */
export const channel = {
  id: CHANNEL,
  meta: {
    id: CHANNEL,
    label: "QA Channel",
    selectionLabel: "QA Channel",
    docsPath: "/channels/qa-channel",
    blurb: "A chat service that exists only inside a clawqa lab.",
  },
  capabilities: {
    chatTypes: ["direct", "channel", "group", "thread"],
    threads: true,
    media: true,
    reply: true,
    reactions: true,
    edit: true,
    unsend: true,
    nativeCommands: true,
  },
  reload: { configPrefixes: [`channels.${CHANNEL}`] },
  config: {
    listAccountIds,
    resolveAccount,
    isConfigured: (account) => account.baseUrl !== "",
    resolveAllowFrom: ({ cfg, accountId }) => resolveAccount(cfg, accountId).allowFrom,
    resolveDefaultTo: ({ cfg, accountId }) => resolveAccount(cfg, accountId).defaultTo,
  },
  messaging: {
    normalizeTarget: (target) => target.trim(),
    targetIdComparison: "case-sensitive",
    inferTargetChatType: ({ to }) => parseTarget(to).kind,
    targetResolver: {
      looksLikeId: (target) => target.trim() !== "",
      hint: "dm:<id>, channel:<id>, group:<id> or thread:<channelId>/<threadId>",
    },
    resolveOutboundSessionRoute({ cfg, agentId, accountId, target, threadId }) {
      const place = parseTarget(target);
      place.threadId ??= threadId?.toString();
      const to = conversationTarget(place);
      const route = buildChannelOutboundSessionRoute({
        cfg,
        agentId,
        accountId,
        channel: CHANNEL,
        peer: routingPeer(place, resolveAccount(cfg)),
        chatType: place.kind,
        from: `${CHANNEL}:${to}`,
        to,
        threadId: place.threadId,
        // Without this the Gateway passes over a binding's scope for what the agent sends.
        recipientSessionExact: true,
      });
      return { ...route, sessionKey: sessionOfThread(route.sessionKey, place.threadId, resolveAccount(cfg)) };
    },
  },
  threading: {
    buildToolContext: ({ context, hasRepliedRef }) => ({
      currentChannelId: context.To,
      currentThreadTs: context.MessageThreadId?.toString(),
      currentMessageId: context.CurrentMessageId,
      hasRepliedRef,
    }),
    // An action may name a room by its bare id.
    matchesToolContextTarget: ({ target, toolContext }) => parseTarget(target).id === parseTarget(toolContext.currentChannelId ?? "").id,
    // What the agent sends to the room that it is in stays in the thread that it is in.
    resolveAutoThreadId: ({ to, toolContext }) => (to === toolContext?.currentChannelId ? toolContext.currentThreadTs : undefined),
  },
  pairing: { idLabel: "sender" },
  groups,
  outbound,
  actions,
  gateway: { startAccount },
};
