"""Amounts are whole cents. A refund is a negative amount."""


def split_bill(cents, people):
    """Equal shares that add up to the bill. Where it does not divide, the first people pay or get back a cent more."""
    if people < 1:
        raise ValueError("a bill needs at least one person")
    share, left = divmod(abs(cents), people)
    sign = -1 if cents < 0 else 1
    return [sign * (share + (person < left)) for person in range(people)]


def with_tip(cents, percent):
    return cents + cents * percent // 100
