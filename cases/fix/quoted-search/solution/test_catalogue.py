import unittest

from catalogue import Catalogue


class SearchTest(unittest.TestCase):
    def setUp(self):
        self.catalogue = Catalogue()
        self.catalogue.add("The Baker's Year")
        self.catalogue.add("Bread at Home")
        self.catalogue.add("Bread Abroad", published=False)

    def test_finds_published_titles(self):
        self.assertEqual(self.catalogue.search("bread"), ["Bread at Home"])

    def test_finds_an_apostrophe(self):
        self.assertEqual(self.catalogue.search("Baker's"), ["The Baker's Year"])

    def test_a_wildcard_finds_nothing(self):
        self.assertEqual(self.catalogue.search("%"), [])
