import unittest

from report import revenue_by_customer
from store import add_order, connect


def report(*orders):
    database = connect()
    for order in orders:
        add_order(database, *order)
    return revenue_by_customer(database)


class RevenueTest(unittest.TestCase):
    def test_two_orders_of_the_same_amount_both_count(self):
        self.assertEqual(report(("Kiosk", 700, 3), ("Kiosk", 700, 1)), {"Kiosk": 1400})

    def test_an_order_that_is_not_shipped_does_not_count(self):
        self.assertEqual(report(("Kiosk", 700, 1), ("Kiosk", 900, 0), ("Garage", 100, 0)), {"Kiosk": 700})

    def test_no_orders(self):
        self.assertEqual(report(), {})
