import unittest
from datetime import date

from renewals import renewal_dates
from retention import oldest_kept


class MonthEndTest(unittest.TestCase):
    def test_a_short_month_does_not_move_later_renewals(self):
        self.assertEqual([day.day for day in renewal_dates(date(2031, 1, 31), 4)], [28, 31, 30, 31])

    def test_leap_year(self):
        self.assertEqual(renewal_dates(date(2032, 1, 30), 1), [date(2032, 2, 29)])

    def test_retention_counts_in_months_too(self):
        self.assertEqual(oldest_kept(date(2031, 8, 31)), date(2031, 2, 28))
