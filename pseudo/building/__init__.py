"""Makes typed nodes for operators and built-ins. Analysis and the later passes both build with it."""
