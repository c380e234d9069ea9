"""`pseudo cost` counts the operations of a run, and finds how they grow with the size of its input."""
