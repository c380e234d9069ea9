"""`catalogue` declares Sutton & Barto's experiments, `runner` runs one, and `layouts` arranges its rows."""
