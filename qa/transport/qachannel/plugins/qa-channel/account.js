// @ts-check
// The channel's one account, and its rules for rooms, as `channels.qa-channel` sets them.
import { resolveChannelGroupRequireMention, resolveChannelGroupToolsPolicy } from "./sdk.js";
import { parseTarget } from "./target.js";

/** @import { ChannelPlugin, OpenClawConfig } from "./sdk.js" */

export const CHANNEL = "qa-channel";
export const ACCOUNT_ID = "default";

/**
 * @typedef {object} Account
 * @property {string} accountId
 * @property {boolean} enabled
 * @property {string} baseUrl
 * @property {string} [botUserId]
 * @property {string} [botDisplayName]
 * @property {number} pollTimeoutMs
 * @property {string} [defaultTo]
 * @property {"open" | "allowlist" | "disabled"} dmPolicy
 * @property {string[]} allowFrom
 * @property {"open" | "allowlist" | "disabled"} groupPolicy
 * @property {string[]} [groupAllowFrom]
 */

/**
 * @param {OpenClawConfig} cfg
 * @returns {Account}
 */
export function resolveAccount(cfg) {
  const defaults = { enabled: true, baseUrl: "", pollTimeoutMs: 20_000, dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" };
  return { ...defaults, ...cfg.channels?.[CHANNEL], accountId: ACCOUNT_ID };
}

/**
 * @param {OpenClawConfig} cfg
 * @param {string | null | undefined} room A room's id or target.
 */
function roomQuery(cfg, room) {
  // The Gateway takes the room from a session key, which holds the whole target in lower case.
  return { cfg, channel: CHANNEL, groupId: room && parseTarget(room).id, groupIdCaseInsensitive: true };
}

/**
 * @param {OpenClawConfig} cfg
 * @param {string | null | undefined} room
 */
export function requiresMention(cfg, room) {
  return resolveChannelGroupRequireMention({ ...roomQuery(cfg, room), requireMentionOverride: false, overrideOrder: "after-config" });
}

/** @type {ChannelPlugin["groups"]} */
export const groups = {
  resolveRequireMention: ({ cfg, groupId }) => requiresMention(cfg, groupId),
  resolveToolPolicy: (context) => resolveChannelGroupToolsPolicy({ ...context, ...roomQuery(context.cfg, context.groupId) }),
};
