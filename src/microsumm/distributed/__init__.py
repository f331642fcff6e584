"""Reduce many files to one shortlist with global counts, on a Dask cluster."""
