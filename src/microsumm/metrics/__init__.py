"""Score summaries against references, and tell real differences from chance."""
