import unittest
from datetime import date

from renewals import renewal_dates
from retention import oldest_kept


class BillingTest(unittest.TestCase):
    def test_renewals_cross_the_year(self):
        self.assertEqual(renewal_dates(date(2030, 11, 15), 2), [date(2030, 12, 15), date(2031, 1, 15)])

    def test_retention(self):
        self.assertEqual(oldest_kept(date(2030, 3, 10)), date(2029, 9, 10))
