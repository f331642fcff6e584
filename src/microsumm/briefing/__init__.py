"""The lines of a situation report.

Posts that are not `private` are cut into `sentences`, without `tags`. Runs of them that keep their
meaning alone are `statements`. These get a `quality`, their `support` and `subjects`, and a
`selection` of them goes under `sections`. The `writer` and `changes` work on the finished lines.
"""
