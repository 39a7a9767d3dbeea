#!/usr/bin/env node
// @ts-check
// Runs the binary of this machine's platform, which npm has installed as an optional dependency.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const platform = `clawqa-${process.platform}-${process.arch}`;

/** @returns {string} */
function findBinary() {
  try {
    return createRequire(import.meta.url).resolve(`${platform}/clawqa`);
  } catch {
    console.error(`clawqa: the package ${platform} is not installed. There is one for Linux and macOS on x64 and arm64, unless npm omits optional dependencies.`);
    process.exit(2);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to both processes, and a second one would end a run before its teardown.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
