// Prints every file of a Gateway with its digest, and every table that has rows. It shares no code with the reset.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const files = {};
const tables = [];
for (const entry of readdirSync(process.argv[2], { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  if (!entry.isFile() || /(-wal|-shm|\.log|lock\.sqlite(-journal)?|\.jsonl\.deleted\..*)$/.test(path)) continue;
  if (!path.endsWith(".sqlite")) {
    files[path] = createHash("sha256").update(readFileSync(path)).digest("hex");
    continue;
  }
  const database = new DatabaseSync(path, { readOnly: true, timeout: 10_000 });
  for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0").all()) {
    if (database.prepare(`SELECT 1 FROM "${name}"`).get()) tables.push(name);
  }
}
console.log(JSON.stringify({ files, tables: tables.sort() }));
