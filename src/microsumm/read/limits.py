"""Limits on input, each far above what any platform produces. docs/inputs.md lists them."""

POST_CHARACTERS = 100_000
RECORD_BYTES = 16 * 2**20
"""One line, or one JSON record or page."""
BROKEN_IN_DOCUMENT = 1_000
COLUMNS = 5_000
SHEET_CELLS = 50_000_000
WRAPPINGS = 4
"""Archives and compression around one another."""
EXPANSION = 200
FREE_EXPANSION_BYTES = 64 * 2**20
"""Up to this size, a compressed file may expand by any factor."""
