"""The typed program that analysis makes and lowering reads."""
