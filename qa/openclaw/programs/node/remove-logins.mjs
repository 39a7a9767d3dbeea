// @ts-check
// Deletes rows from those of the tables that each database has, so that no trace of them stays in its file.
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

/** @type {{databases: string[], rows: Record<string, string>}} */
const { databases, rows } = JSON.parse(readFileSync(0, "utf8"));

for (const path of databases) {
  const database = new DatabaseSync(path);
  database.exec("PRAGMA secure_delete = ON");
  for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
    const condition = rows[String(name)];
    if (condition) database.exec(`DELETE FROM ${name} WHERE ${condition}`);
  }
  database.close();
}
console.log("null");
