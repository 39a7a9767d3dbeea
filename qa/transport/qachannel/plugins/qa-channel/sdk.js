// @ts-check
// All that the plugin takes from the Gateway's plugin SDK. No other file imports it, so a release that moves or lacks
// something is met here.
export { jsonResult } from "openclaw/plugin-sdk/channel-actions";
export { buildChannelOutboundSessionRoute } from "openclaw/plugin-sdk/channel-core";
export { defineBundledChannelEntry } from "openclaw/plugin-sdk/channel-entry-contract";
export { resolveChannelInboundRouteEnvelope, toInboundMediaFacts } from "openclaw/plugin-sdk/channel-inbound";
export { resolveStableChannelMessageIngress } from "openclaw/plugin-sdk/channel-ingress-runtime";
export { resolveChannelGroupRequireMention, resolveChannelGroupToolsPolicy } from "openclaw/plugin-sdk/channel-policy";
export { resolveNativeCommandSessionTargets } from "openclaw/plugin-sdk/command-auth-native";
export { getAgentScopedMediaLocalRoots } from "openclaw/plugin-sdk/media-local-roots";
export { buildOutboundMediaLoadOptions } from "openclaw/plugin-sdk/media-runtime";
export { saveMediaBuffer } from "openclaw/plugin-sdk/media-store";
export { resolveOutboundMediaUrls } from "openclaw/plugin-sdk/reply-payload";
export { createPluginRuntimeStore } from "openclaw/plugin-sdk/runtime-store";
export { loadWebMediaRaw } from "openclaw/plugin-sdk/web-media";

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
