def revenue_by_customer(database):
    """The cents that each customer's shipped orders are worth."""
    rows = database.execute(
        """
        SELECT customer, SUM(cents) FROM orders
        WHERE id IN (SELECT order_id FROM parcels)
        GROUP BY customer
        """
    )
    return dict(rows)
