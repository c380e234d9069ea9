"""The forms that have two readings: which one the program shows, and the refusal where it shows neither."""
