"""The lines of a situation report.

Posts that are not `private` are cut by their `layout` into `sentences`, without `tags`. `runs` of
them that keep their meaning alone are `statements`, which with their `support`, `subjects` and
`counts` are `candidates`. The `model` gives its `judgement` of them, and `staleness`,
`corrections`, `reach`, `endings` and `currency` tell which still hold. A `selection` for a
`situation`, or a `topical` one, becomes the `lines`, which the `writer` and `changes` take.
"""
