import { pool } from "./db/pool.js";

const added = [];

export async function listNotes() {
  const { rows } = await pool.query("SELECT body FROM notes ORDER BY id");
  return [...rows.map((row) => row.body), ...added];
}

export async function addNote(body) {
  added.push(body);
}
