// @ts-check
// Prints a digest of the rows of each table of some SQLite databases, leaving out those that are harmless.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

/**
 * harmless has an SQL condition by table name, in which a final * stands for any ending.
 * @type {{databases: string[], harmless: Record<string, string>}}
 */
const { databases, harmless } = JSON.parse(readFileSync(0, "utf8"));

/** In a table that many parts of the Gateway share, these columns say whose a row is. */
const ownerColumns = ["plugin_id", "namespace", "state_key"];

/** @param {string} table */
function conditionOf(table) {
  if (Object.hasOwn(harmless, table)) return harmless[table];
  return Object.entries(harmless).find(([name]) => name.endsWith("*") && table.startsWith(name.slice(0, -1)))?.[1] ?? "FALSE";
}

/**
 * @param {DatabaseSync} database
 * @param {string} table
 */
function rowsOf(database, table) {
  /** @param {string} condition */
  const read = (condition) => {
    const statement = database.prepare(`SELECT * FROM "${table.replaceAll('"', '""')}" WHERE (${condition}) IS NOT TRUE`);
    statement.setReadBigInts(true);
    return statement.all();
  };
  try {
    return read(conditionOf(table));
  } catch {
    // Another release may have other columns, and then no row is known to be harmless.
    return read("FALSE");
  }
}

/** @type {(key: string, value: unknown) => unknown} */
const exactly = (_, value) => (typeof value === "bigint" ? `${value}n` : value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value);

/** @type {Map<string, string[]>} */
const parts = new Map();
for (const path of databases) {
  try {
    const database = new DatabaseSync(path, { readOnly: true, timeout: 5000 });
    database.exec("BEGIN");
    // A virtual table keeps its rows in ordinary ones.
    for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0").all()) {
      for (const row of rowsOf(database, String(name))) {
        const owner = ownerColumns.flatMap((column) => row[column] ?? []).join(" ");
        const part = `the table ${name}${owner && ` (${owner})`} of ${path}`;
        const rows = parts.get(part) ?? [];
        rows.push(JSON.stringify(row, exactly));
        parts.set(part, rows);
      }
    }
    database.close();
  } catch (error) {
    console.error(`${path}: ${error}`);
    process.exit(1);
  }
}
const digests = [...parts].map(([part, rows]) => [part, createHash("sha256").update(rows.sort().join("\n")).digest("hex")]);
console.log(JSON.stringify(Object.fromEntries(digests)));
