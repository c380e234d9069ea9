"""The course behind `pseudo learn`. Its lessons are the TOML files in `lessons/`."""
