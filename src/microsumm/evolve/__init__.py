"""MOOTweetSumm (Saini 2019): summaries found by multi-objective binary differential evolution."""
