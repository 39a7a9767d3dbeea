// @ts-check
// Asks the Gateway's own SDK where it routes a message.
import { readFileSync } from "node:fs";

/** @type {{sdk: string, query: object}} */
const { sdk, query } = JSON.parse(readFileSync(0, "utf8"));
const { resolveAgentRoute } = await import(`${sdk}/routing.js`);
process.stdout.write(`\n${JSON.stringify(resolveAgentRoute(query))}\n`, () => process.exit(0));
