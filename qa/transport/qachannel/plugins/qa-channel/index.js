// @ts-check
import { defineBundledChannelEntry } from "./sdk.js";

export default defineBundledChannelEntry({
  id: "qa-channel",
  name: "QA Channel",
  description: "Connects the Gateway to the chat service of a clawqa lab",
  importMetaUrl: import.meta.url,
  plugin: { specifier: "./channel.js", exportName: "channel" },
  runtime: { specifier: "./sdk.js", exportName: "setRuntime" },
});
