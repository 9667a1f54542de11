"""Numbers, periods and names, as people write them."""
