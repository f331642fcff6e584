"""Rebuild the model: `python -m microsumm.digest.train DATA`."""
