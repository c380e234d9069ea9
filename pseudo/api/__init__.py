"""This is the pipeline's public face. The names that users need are also on `pseudo` itself."""
