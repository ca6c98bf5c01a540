import { pool } from "./db/pool.js";

export async function listNotes() {
  const { rows } = await pool.query("SELECT body FROM notes ORDER BY id");
  return rows.map((row) => row.body);
}

export async function addNote(body) {
  await pool.query("INSERT INTO notes (body) VALUES ($1)", [body]);
}
