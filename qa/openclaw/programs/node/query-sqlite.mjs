// @ts-check
// Runs statements on one of the Gateway's databases, and prints the rows of each.
import { readdirSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { zstdDecompressSync } from "node:zlib";

const EXIT_UNSUPPORTED = 20;

/**
 * @type {{path: string, write: boolean, dist: string,
 *   statements: {sql: string, args: (string | number)[] | null, lazyTable?: string}[]}}
 */
const { path, write, dist, statements } = JSON.parse(readFileSync(0, "utf8"));

/**
 * Whether the Gateway's code can make a table. If it cannot, the table is missing for another reason than lack of use.
 * @param {string} table
 */
const declares = (table) =>
  readdirSync(dist)
    .filter((name) => /^openclaw-state-.*\.m?js$/.test(name))
    .some((name) => readFileSync(`${dist}/${name}`, "utf8").includes(`CREATE TABLE IF NOT EXISTS ${table} (`));

try {
  const database = new DatabaseSync(path, { readOnly: !write, timeout: 10_000 });
  // The Gateway compresses the larger events of a transcript.
  database.function("unzstd", (blob) =>
    blob instanceof Uint8Array ? zstdDecompressSync(blob, { maxOutputLength: 8 << 20 }).toString() : null,
  );
  const results = statements.map(({ sql, args, lazyTable }) => {
    try {
      return database.prepare(sql).all(...(args ?? []));
    } catch (error) {
      if (lazyTable && String(error).endsWith(`no such table: ${lazyTable}`) && declares(lazyTable)) return [];
      throw error;
    }
  });
  console.log(JSON.stringify(results));
} catch (error) {
  console.error(`${path}: ${error}`);
  process.exitCode = /no such (table|column)|has no column named/.test(String(error)) ? EXIT_UNSUPPORTED : 1;
}
