"""The REPL and the notebook magic both run snippets of pseudocode, one after another, in a workspace."""
