"""Rebuilds the bundled gazetteer, outlines and tagger from their sources."""
