from dates import add_months

MONTHS_KEPT = 6


def oldest_kept(today):
    """Records from before this day are deleted."""
    return add_months(today, -MONTHS_KEPT)
