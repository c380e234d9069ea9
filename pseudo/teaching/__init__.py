"""The products for teaching have a folder each: `debugger`, `interactive`, `course` and `typesetting`.

The modules beside those folders hold what they share with each other and with the command line.
"""
