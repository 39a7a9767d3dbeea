// @ts-check
// All that the plugin takes from the Gateway's plugin SDK. No other file imports it, so a release that moves or lacks
// something is met here.
import * as channelInbound from "openclaw/plugin-sdk/channel-inbound";
import { resolveStableChannelMessageIngress } from "openclaw/plugin-sdk/channel-ingress-runtime";
import { resolveThreadSessionKeys } from "openclaw/plugin-sdk/routing";
import { createPluginRuntimeStore } from "openclaw/plugin-sdk/runtime-store";

export { jsonResult } from "openclaw/plugin-sdk/channel-actions";
export { buildChannelOutboundSessionRoute } from "openclaw/plugin-sdk/channel-core";
export { defineBundledChannelEntry } from "openclaw/plugin-sdk/channel-entry-contract";
export { toInboundMediaFacts } from "openclaw/plugin-sdk/channel-inbound";
export { resolveChannelGroupRequireMention, resolveChannelGroupToolsPolicy } from "openclaw/plugin-sdk/channel-policy";
export { resolveNativeCommandSessionTargets } from "openclaw/plugin-sdk/command-auth-native";
export { saveMediaBuffer } from "openclaw/plugin-sdk/media-store";
// @ts-expect-error The package has no types for this path.
export { loadOutboundMediaFromUrl } from "openclaw/plugin-sdk/outbound-media";
export { resolveOutboundMediaUrls } from "openclaw/plugin-sdk/reply-payload";

/**
 * @template [Account=any]
 * @typedef {import("openclaw/plugin-sdk/channel-contract").ChannelGatewayContext<Account>} ChannelGatewayContext
 */
/** @typedef {import("openclaw/plugin-sdk/channel-contract").ChannelMessageActionAdapter} ChannelMessageActionAdapter */
/** @typedef {import("openclaw/plugin-sdk/channel-contract").ChannelMessageActionContext} ChannelMessageActionContext */
/** @typedef {import("openclaw/plugin-sdk/channel-contract").ChannelOutboundAdapter} ChannelOutboundAdapter */
/**
 * @template [Account=any]
 * @typedef {import("openclaw/plugin-sdk/channel-core").ChannelPlugin<Account>} ChannelPlugin
 */
/** @typedef {import("openclaw/plugin-sdk/channel-core").OpenClawConfig} OpenClawConfig */
/** @typedef {import("openclaw/plugin-sdk/channel-core").PluginRuntime} PluginRuntime */
/** @typedef {PluginRuntime["channel"]["inbound"]} Inbound */
/** @typedef {ReturnType<typeof ingressOf>} Ingress */

/** @type {{ setRuntime(runtime: PluginRuntime): void, getRuntime(): PluginRuntime }} */
const store = createPluginRuntimeStore({ pluginId: "qa-channel", errorMessage: "qa-channel is not loaded yet" });

/** The Gateway's services, which it hands to the plugin when it loads it. */
export const { setRuntime, getRuntime } = store;

/** The config as of now. The one that an account starts with goes stale at the first hot patch. */
export function currentConfig() {
  return /** @type {OpenClawConfig} */ (getRuntime().config.current());
}

// Each function below uses the newest release's way if this Gateway has it, and otherwise that of the releases before.

/**
 * Returns the two functions that carry who spoke to the Gateway. Before 2026.9.6 it believes that only of a context
 * built by the runtime that it gave to the account.
 * @param {ChannelGatewayContext} account
 */
export function ingressOf(account) {
  const given = /** @type {Partial<PluginRuntime["channel"]> | undefined} */ (account.channelRuntime);
  const inbound = given?.inbound ?? getRuntime().channel.inbound;
  return { resolve: inbound.ingress?.resolveStable ?? resolveStableChannelMessageIngress, buildContext: inbound.buildContext };
}

/** @type {typeof channelInbound.resolveChannelInboundRouteEnvelope} */
export function resolveRoute(query) {
  if (channelInbound.resolveChannelInboundRouteEnvelope) return channelInbound.resolveChannelInboundRouteEnvelope(query);
  const { routing, session, reply } = getRuntime().channel;
  const route = routing.resolveAgentRoute(query);
  const previousTimestamp = session.readSessionUpdatedAt({ storePath: sessionStore(query.cfg, route.agentId), sessionKey: route.sessionKey });
  const envelope = reply.resolveEnvelopeFormatOptions(query.cfg);
  return { route, buildEnvelope: (input) => reply.formatAgentEnvelope({ ...input, previousTimestamp, envelope }) };
}

/**
 * @param {OpenClawConfig} cfg
 * @param {string} agentId
 */
function sessionStore(cfg, agentId) {
  return getRuntime().channel.session.resolveStorePath(cfg.session?.store, { agentId });
}

/** @param {Parameters<Inbound["dispatch"]>[0]} turn */
export function dispatchTurn(turn) {
  const { inbound, session, reply } = getRuntime().channel;
  if (inbound.dispatch) return inbound.dispatch(turn);
  const { cfg, route, replyOptions } = turn;
  const queued = replyOptions?.turnAdoptionLifecycle;
  return inbound.dispatchReply(
    /** @type {any} */ ({
      ...turn,
      agentId: route.agentId,
      routeSessionKey: route.sessionKey,
      storePath: sessionStore(cfg, route.agentId),
      recordInboundSession: session.recordInboundSession,
      dispatchReplyWithBufferedBlockDispatcher: reply.dispatchReplyWithBufferedBlockDispatcher,
      replyOptions: {
        ...replyOptions,
        queuedFollowupLifecycle: { onEnqueued: queued?.onDeferred, onComplete: queued?.onSettled },
        // Before 2026.6.9, a channel hears of tool calls only if it takes over the messages about them.
        ...(getRuntime().version.localeCompare("2026.6.9", "en", { numeric: true }) < 0 && { suppressDefaultToolProgressMessages: true }),
      },
    }),
  );
}

/**
 * Returns the directories from which an agent may send files.
 * @param {OpenClawConfig} cfg
 * @param {string} agentId
 */
export async function mediaRoots(cfg, agentId) {
  const sdk = await import("openclaw/plugin-sdk/media-local-roots").catch(() => import("openclaw/plugin-sdk/agent-media-payload"));
  return sdk.getAgentScopedMediaLocalRoots(cfg, agentId);
}

/**
 * Gives a thread a session of its own, where it is routed by its room.
 * @param {string} baseSessionKey
 * @param {string | undefined} threadId
 * @param {{ threadsByRoom?: boolean }} account
 */
export function sessionOfThread(baseSessionKey, threadId, { threadsByRoom }) {
  return threadsByRoom ? resolveThreadSessionKeys({ baseSessionKey, threadId }).sessionKey : baseSessionKey;
}
