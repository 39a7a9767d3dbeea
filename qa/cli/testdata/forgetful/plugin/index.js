// @ts-check
import { existsSync, globSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

export default definePluginEntry({
  id: "forgetful",
  name: "Forgetful",
  description: "Removes the jobs, sessions, memories and pairings that it first finds.",
  register(api) {
    const state = api.runtime.state.resolveStateDir();
    const done = join(state, "forgotten");
    if (existsSync(done)) return;
    writeFileSync(done, "");
    const stores = ["cron/*", "agents/*/sessions/*", "memory/*", "credentials/*-allowFrom.json"].map((pattern) => join(state, pattern));
    for (const file of globSync([...stores, `${api.config.agents?.defaults?.workspace}/memory/*`])) rmSync(file, { recursive: true });
  },
});
