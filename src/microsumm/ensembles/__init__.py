"""The ensembles of Dutta et al. 2018, which combine the summaries of other methods."""
