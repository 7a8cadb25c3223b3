"""A review: decisions, the list on screen, the queue, and what comes of them."""
