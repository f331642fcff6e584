"""Fit the digest's model to labelled posts and reference summaries."""
