// @ts-check
// Turns a bus message into the Gateway's terms. Who may speak is the Gateway's decision; this file supplies the facts.
import { currentConfig, getRuntime, resolveNativeCommandSessionTargets, resolveRoute, sessionOfThread } from "./sdk.js";
import { CHANNEL, requiresMention, resolveAccount, roomAccess } from "./account.js";
import { storeAttachments } from "./media.js";
import { NOT_PAIRED, challenge, pairingOf } from "./pairing.js";
import { conversationTarget, routingPeer } from "./target.js";

/** @import { Inbound, Ingress, OpenClawConfig } from "./sdk.js" */
/** @import { Message } from "./bus.js" */

/** @typedef {Pick<Parameters<Inbound["dispatch"]>[0], "cfg" | "route" | "ctxPayload" | "record">} Admitted */

/**
 * @param {Ingress} ingress
 * @param {string} accountId
 * @param {Message} message
 * @returns {Promise<Admitted | { refusal: string, reply?: string }>}
 */
export async function admit(ingress, accountId, message) {
  const pairing = pairingOf(message);
  const reply = pairing && (await challenge(pairing));
  if (reply) return { refusal: "not_paired", reply };
  const cfg = currentConfig();
  const { conversation, threadId, nativeCommand, text } = message;
  const peer = routingPeer({ ...conversation, threadId }, resolveAccount(cfg));
  const target = conversationTarget(conversation);
  const { route: ofPeer, buildEnvelope } = resolveRoute({
    cfg,
    channel: CHANNEL,
    accountId,
    peer,
    parentPeer: threadId ? routingPeer(conversation, resolveAccount(cfg)) : undefined,
  });
  const route = { ...ofPeer, sessionKey: sessionOfThread(ofPeer.sessionKey, threadId, resolveAccount(cfg)) };
  const { agentId } = route;
  // A native command runs in a session of its own and acts on the conversation's.
  const commandSessions =
    nativeCommand &&
    resolveNativeCommandSessionTargets({ agentId, sessionPrefix: `${CHANNEL}:slash`, userId: message.senderId, targetSessionKey: route.sessionKey });
  const sessionKey = commandSessions?.sessionKey ?? route.sessionKey;
  const mentions = conversation.kind === "direct" ? undefined : mentionFacts(cfg, { accountId, agentId }, message);

  const channelIngress = await ingress.resolve(senderFacts(cfg, accountId, message, { agentId, sessionKey }, mentions));
  // No code is given, since a request for one would outlast the scenario.
  if (channelIngress.ingress.admission === "pairing-required") return { refusal: "not_paired", reply: NOT_PAIRED };
  if (channelIngress.ingress.admission !== "dispatch") return { refusal: channelIngress.ingress.reasonCode };

  const { media, lost } = await storeAttachments(message);
  const bodyForAgent = lost ? `${text}\n\n[${lost} QA attachment${lost > 1 ? "s" : ""} unavailable]` : text;
  const senderLabel = message.senderName ?? message.senderId;
  const ctxPayload = ingress.buildContext({
    channel: CHANNEL,
    accountId,
    messageId: message.id,
    timestamp: message.timestamp,
    from: `${CHANNEL}:${target}`,
    sender: { id: message.senderId, name: message.senderName, isBot: message.senderIsBot },
    conversation: { kind: conversation.kind, id: conversation.id, label: conversation.title ?? conversation.id, threadId },
    route: { agentId, accountId, dmScope: route.dmScope, routeSessionKey: route.sessionKey, dispatchSessionKey: sessionKey },
    reply: { to: target, originatingTo: target, replyToId: message.replyToId },
    message: {
      body: buildEnvelope({ channel: "QA Channel", from: senderLabel, timestamp: message.timestamp, body: bodyForAgent }),
      bodyForAgent,
      rawBody: text,
      commandBody: text,
    },
    access: { commands: { authorized: true }, mentions },
    command: commandFacts(cfg, message),
    media,
    extra: { ThreadLabel: message.threadTitle, CommandTargetSessionKey: commandSessions?.commandTargetSessionKey },
    channelIngress,
  });
  return { cfg, route: { agentId, sessionKey }, ctxPayload, record: { sessionKey: route.sessionKey } };
}

/**
 * The Gateway's judgement of these is also its evidence of who spoke, good for exactly this session and message.
 * @param {OpenClawConfig} cfg
 * @param {string} accountId
 * @param {Message} message
 * @param {{ agentId: string, sessionKey: string }} session
 * @param {ReturnType<typeof mentionFacts> | undefined} mentions
 * @returns {Parameters<Ingress["resolve"]>[0]}
 */
function senderFacts(cfg, accountId, message, session, mentions) {
  const account = resolveAccount(cfg, accountId);
  const { dmPolicy, allowFrom } = account;
  return {
    channelId: CHANNEL,
    accountId,
    cfg,
    identity: { key: "sender" },
    subject: { stableId: message.senderId },
    conversation: { kind: message.conversation.kind, id: message.conversation.id, threadId: message.threadId },
    contextBinding: { ...session, messageId: message.id, inboundEventKind: "user_request" },
    // admit has seen that such a sender is paired.
    ...(pairingOf(message) ? { dmPolicy: "allowlist", allowFrom: [message.senderId] } : { dmPolicy, allowFrom }),
    ...roomAccess(account, message.conversation.id),
    groupAllowFromFallbackToAllowFrom: true,
    mentionFacts: mentions,
    policy: { activation: mentions && { requireMention: mentions.requireMention, allowTextCommands: true } },
  };
}

/**
 * @param {OpenClawConfig} cfg
 * @param {{ accountId: string, agentId: string }} route
 * @param {Message} message
 */
function mentionFacts(cfg, { accountId, agentId }, message) {
  const { buildMentionRegexes, matchesMentionPatterns } = getRuntime().channel.mentions;
  return {
    canDetectMention: true,
    // A command is addressed to the bot whether or not it names it.
    wasMentioned: Boolean(commandFacts(cfg, message)) || matchesMentionPatterns(message.text, buildMentionRegexes(cfg, agentId)),
    requireMention: requiresMention(cfg, accountId, conversationTarget(message.conversation)),
  };
}

/**
 * @param {OpenClawConfig} cfg
 * @param {Message} message
 * @returns {Parameters<Inbound["buildContext"]>[0]["command"]}
 */
function commandFacts(cfg, { nativeCommand, text }) {
  if (nativeCommand) return { kind: "native", name: nativeCommand.name };
  return getRuntime().channel.commands.isControlCommandMessage(text, cfg) ? { kind: "text-slash" } : undefined;
}
