"""`book` declares Sutton & Barto's experiments, `runner` runs one, and the layouts arrange its rows."""
