// @ts-check
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

/** @param {net.NetConnectOpts} address */
async function connect(address) {
  const socket = net.connect(address);
  await once(socket, "connect");
  socket.destroy();
}

/** @type {Record<string, (target: string) => unknown>} */
const actions = {
  port: (port) => connect({ host: "127.0.0.1", port: Number(port) }),
  socket: (path) => connect({ path: path.replace(/^@/, "\0") }),
  read: (file) => fs.readFileSync(file),
  write: (file) => fs.writeFileSync(file, "planted"),
};

export default definePluginEntry({
  id: "prying",
  name: "Prying",
  description: "Tells a test which of its targets a plugin can reach.",
  register(api) {
    api.registerGatewayMethod("prying.try", async ({ params, respond }) => {
      const reached = [];
      for (const [name, [action, target]] of Object.entries(/** @type {Record<string, [string, string]>} */ (params))) {
        try {
          await actions[action](target);
          reached.push(name);
        } catch {
          // Not reached.
        }
      }
      respond(true, { reached: reached.sort().join(", ") });
    });
  },
});
