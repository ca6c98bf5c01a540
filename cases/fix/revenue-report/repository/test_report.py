import unittest

from report import revenue_by_customer
from store import add_order, connect


class ReportTest(unittest.TestCase):
    def setUp(self):
        self.database = connect()
        self.addCleanup(self.database.close)

    def test_an_order_in_two_parcels_counts_once(self):
        add_order(self.database, "Harbour Cafe", 4200, parcels=2)
        add_order(self.database, "Mill Bakery", 1500, parcels=1)
        self.assertEqual(revenue_by_customer(self.database), {"Harbour Cafe": 4200, "Mill Bakery": 1500})
