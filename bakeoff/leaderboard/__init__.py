"""From results to scores, ranks and a recommendation."""
