"""What one request may cost. docs/page.md states these."""

MB = 1_000_000

UPLOAD_BYTES = 1_000 * MB
JSON_BYTES = 50 * MB
SECONDS = 600

POSTS = 500
WORDS = 10_000
TEXT_LENGTH = 500
PINS_OR_DROPS = 1_000
COMPARED_METHODS = 3

OPTION_TIMES_DEFAULT = 10
OPTION_ANYWAY = 100
"""A whole-number option may be this much, or that many times its default."""
OPTION_ITEMS = 20
OPTIONS_LENGTH = 2_000

WORKERS = 4
REQUESTS_IN_HAND = 64

KEPT_UPLOADS = 64
KEPT_POSTS = 2_000_000
UNUSED_SECONDS = 12 * 3_600
"""The page's uploads outlast a shift, but do not stay for the server's life."""
KEPT_RESULTS = 8
"""Of each kind, so that work on the brief does not push the themes out."""
RECENT, HELD = 3, 4
"""Revisions of a store: the latest, which pages may still show, and those of paused pages."""
