import { readFile } from "node:fs/promises";
import { pool } from "./pool.js";

await pool.query(await readFile(new URL(process.argv[2], import.meta.url), "utf8"));
await pool.end();
