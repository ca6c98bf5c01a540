from dates import add_months


def renewal_dates(start, count):
    """A plan renews each month, on the day of the month on which it began."""
    return [add_months(start, months + 1) for months in range(count)]
