"""Reduce an input of any size to a weighted sample, on one machine or on a Dask cluster."""
