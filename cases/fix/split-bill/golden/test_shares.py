import unittest

from bills import split_bill


class ShareTest(unittest.TestCase):
    def test_every_small_bill_adds_up(self):
        for cents in range(60):
            for people in range(1, 8):
                shares = split_bill(cents, people)
                self.assertEqual((sum(shares), len(shares)), (cents, people))
                self.assertLessEqual(max(shares) - min(shares), 1)

    def test_the_first_people_pay_more(self):
        self.assertEqual(split_bill(1003, 5), [201, 201, 201, 200, 200])

    def test_the_first_people_get_more_back(self):
        self.assertEqual(split_bill(-1000, 3), [-334, -333, -333])

    def test_nobody_to_pay(self):
        with self.assertRaises(ValueError):
            split_bill(500, 0)
