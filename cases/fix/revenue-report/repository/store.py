import sqlite3

SCHEMA = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL, cents INTEGER NOT NULL);
CREATE TABLE parcels (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders (id));
"""


def connect(path=":memory:"):
    database = sqlite3.connect(path)
    database.executescript(SCHEMA)
    return database


def add_order(database, customer, cents, parcels):
    order = database.execute("INSERT INTO orders (customer, cents) VALUES (?, ?)", (customer, cents)).lastrowid
    database.executemany("INSERT INTO parcels (order_id) VALUES (?)", [(order,)] * parcels)
