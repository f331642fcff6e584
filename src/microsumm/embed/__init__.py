"""Word and sentence vectors, and distances between posts."""
