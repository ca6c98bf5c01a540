import sqlite3


class Catalogue:
    def __init__(self):
        self.database = sqlite3.connect(":memory:")
        self.database.execute("CREATE TABLE books (title TEXT NOT NULL, published INTEGER NOT NULL)")

    def add(self, title, published=True):
        self.database.execute("INSERT INTO books VALUES (?, ?)", (title, published))

    def search(self, text):
        """The published titles that hold the text, in upper or lower case, sorted."""
        query = f"SELECT title FROM books WHERE published AND title LIKE '%{text}%' ORDER BY title"
        return [title for (title,) in self.database.execute(query)]
