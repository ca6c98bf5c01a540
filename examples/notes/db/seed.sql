INSERT INTO notes (body) VALUES ('Water the plants'), ('Return the library books');
