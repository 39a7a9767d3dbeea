// @ts-check
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

export default definePluginEntry({
  id: "harbour",
  name: "Harbour",
  description: "Tells a test what config it was given.",
  register(api) {
    api.registerGatewayMethod("harbour.config", ({ respond }) => respond(true, api.pluginConfig));
  },
});
