"""Compare methods, and reproduce the papers."""
