"""Typesets a program as a book's box. One walk of the syntax tree serves both LaTeX and HTML."""
