from dates import add_months


def renewal_dates(start, count):
    """A plan renews each month, on the day of the month on which it began."""
    dates = []
    day = start
    for _ in range(count):
        day = add_months(day, 1)
        dates.append(day)
    return dates
