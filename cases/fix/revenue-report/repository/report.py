def revenue_by_customer(database):
    """The cents that each customer's shipped orders are worth."""
    rows = database.execute(
        """
        SELECT customer, SUM(cents) FROM orders
        JOIN parcels ON parcels.order_id = orders.id
        GROUP BY customer
        """
    )
    return dict(rows)
