"""Arguments and the terminal. Nothing below this package prints."""
