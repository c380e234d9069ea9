"""The passes here each take the typed tree, and leave a typed tree that means the same."""
