// @ts-check
// The channel's accounts, and their rules for rooms, as `channels.qa-channel` sets them.
import { resolveChannelGroupRequireMention, resolveChannelGroupToolsPolicy } from "./sdk.js";
import { parseTarget } from "./target.js";

/** @import { ChannelPlugin, OpenClawConfig } from "./sdk.js" */

export const CHANNEL = "qa-channel";
export const DEFAULT_ACCOUNT = "default";

/**
 * @typedef {object} Account
 * @property {string} accountId
 * @property {boolean} enabled
 * @property {string} baseUrl
 * @property {string} [botUserId]
 * @property {string} [botDisplayName]
 * @property {number} pollTimeoutMs
 * @property {string} [defaultTo]
 * @property {boolean} [plainIds]
 * @property {boolean} [previews]
 * @property {boolean} [threadsByRoom]
 * @property {"open" | "allowlist" | "pairing" | "disabled"} dmPolicy
 * @property {string[]} allowFrom
 * @property {"open" | "allowlist" | "disabled"} groupPolicy
 * @property {string[]} [groupAllowFrom]
 * @property {Record<string, { allowFrom?: string[] }>} [groups]
 */

/** @param {OpenClawConfig} cfg */
export function listAccountIds(cfg) {
  return [...new Set([DEFAULT_ACCOUNT, ...Object.keys(cfg.channels?.[CHANNEL]?.accounts ?? {})])];
}

/**
 * @param {OpenClawConfig} cfg
 * @param {string | null} [id]
 * @returns {Account}
 */
export function resolveAccount(cfg, id) {
  const defaults = { enabled: true, baseUrl: "", pollTimeoutMs: 20_000, dmPolicy: "open", allowFrom: ["*"], groupPolicy: "open" };
  const accountId = id || DEFAULT_ACCOUNT;
  const channel = cfg.channels?.[CHANNEL];
  return { ...defaults, ...channel, ...channel?.accounts?.[accountId], accountId };
}

/**
 * Who may speak in a room. A room's own list comes before the account's, and an empty one turns the room off.
 * @param {Account} account
 * @param {string} room
 */
export function roomAccess({ groups, groupPolicy, groupAllowFrom }, room) {
  const own = (groups?.[room] ?? groups?.["*"])?.allowFrom;
  return { groupPolicy: own?.length === 0 ? /** @type {const} */ ("disabled") : groupPolicy, groupAllowFrom: own ?? groupAllowFrom };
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
 * @param {string | null | undefined} accountId
 * @param {string | null | undefined} room
 */
export function requiresMention(cfg, accountId, room) {
  return resolveChannelGroupRequireMention({ ...roomQuery(cfg, room), accountId, requireMentionOverride: false, overrideOrder: "after-config" });
}

/** @type {ChannelPlugin["groups"]} */
export const groups = {
  resolveRequireMention: ({ cfg, accountId, groupId }) => requiresMention(cfg, accountId, groupId),
  resolveToolPolicy: (context) => resolveChannelGroupToolsPolicy({ ...context, ...roomQuery(context.cfg, context.groupId) }),
};
