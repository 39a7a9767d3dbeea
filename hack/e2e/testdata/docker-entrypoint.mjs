// @ts-check
// The entrypoint of the test image `doctor`. Like that of the official images after 2026.9.6, it has Doctor mend the
// state and the config, and then becomes the command that it was given.
import { execFileSync } from "node:child_process";

const [, , , ...args] = process.argv;
if (args.includes("gateway")) {
  execFileSync(process.execPath, [`${import.meta.dirname}/openclaw.mjs`, "doctor", "--fix", "--non-interactive"], { stdio: "inherit" });
}
process.execve?.(process.execPath, [process.execPath, ...args], process.env);
