"""Says, in a learner's words, what a clause that did not parse was probably meant to be."""
