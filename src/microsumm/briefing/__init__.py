"""The lines of a situation report.

Posts that are not `private` are cut into `sentences`, without `tags`. Runs of them that keep their
meaning alone are `statements`. These get their `support`, `subjects` and `counts`. A
`selection` by the brief's `goals` becomes its `lines`, which the `writer` and `changes` take.
"""
