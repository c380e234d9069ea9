"""`pseudo grade` marks a folder of answers to one exercise."""
