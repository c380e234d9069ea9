"""Says how large a program may be. Each limit is far above real use."""

FILE_BYTES = 5_000_000
BLOCK_DEPTH = 100
ELSE_IF_CHAIN = 1_000
BRACKET_DEPTH = 100
STATEMENT_TOKENS = 500_000
NAME_LENGTH = 20_000
FAULTS = 50
