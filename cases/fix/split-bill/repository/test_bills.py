import unittest

from bills import split_bill, with_tip


class BillTest(unittest.TestCase):
    def test_even_bill(self):
        self.assertEqual(split_bill(900, 3), [300, 300, 300])

    def test_shares_add_up_to_the_bill(self):
        self.assertEqual(split_bill(1000, 3), [334, 333, 333])

    def test_tip(self):
        self.assertEqual(with_tip(2000, 15), 2300)
