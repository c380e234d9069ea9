"""`pseudo learn` gives this course. Its lessons are the TOML files in `lessons/`."""
