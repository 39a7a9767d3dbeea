// @ts-check
// The Gateway's services, which it hands to the plugin when it loads it.
import { createPluginRuntimeStore } from "./sdk.js";

/** @import { OpenClawConfig, PluginRuntime } from "./sdk.js" */

/** @type {{ setRuntime(runtime: PluginRuntime): void, getRuntime(): PluginRuntime }} */
const store = createPluginRuntimeStore({ pluginId: "qa-channel", errorMessage: "qa-channel is not loaded yet" });

export const { setRuntime, getRuntime } = store;

/** The config as of now. The one that an account starts with goes stale at the first hot patch. */
export function currentConfig() {
  return /** @type {OpenClawConfig} */ (getRuntime().config.current());
}
