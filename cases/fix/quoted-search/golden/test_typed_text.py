import unittest

from catalogue import Catalogue


def search(text):
    catalogue = Catalogue()
    for title in ("A Sailor's Knots", "100% Rye", "100 Soups", "snake_case", "snake case", "C:\\Recipes"):
        catalogue.add(title)
    catalogue.add("Secret Draft", published=False)
    return catalogue.search(text)


class TypedTextTest(unittest.TestCase):
    def test_apostrophe(self):
        self.assertEqual(search("sailor's"), ["A Sailor's Knots"])

    def test_sql_is_only_text(self):
        self.assertEqual(search("' OR 1 = 1 --"), [])

    def test_wildcards_are_only_text(self):
        self.assertEqual(search("100%"), ["100% Rye"])
        self.assertEqual(search("e_c"), ["snake_case"])

    def test_backslash(self):
        self.assertEqual(search("\\"), ["C:\\Recipes"])

    def test_drafts_stay_hidden(self):
        self.assertEqual(search("Secret"), [])
