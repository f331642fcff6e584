"""Posts at one moment, with the latest results about them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

from microsumm.errors import InputError
from microsumm.pipeline.brief import titled
from microsumm.pipeline.prepared import Prepared
from microsumm.pipeline.request import Request
from microsumm.result import Result
from microsumm.web import limits

R = TypeVar("R", bound=Result)


class Snapshot:
    def __init__(self, prepared: Prepared, revision: str = "", *, remark: str = "") -> None:
        """A `remark` follows every title, so that no format can lose it."""
        self.prepared, self.revision, self._remark = prepared, revision, remark
        self._results: dict[object, dict[str, Result]] = {}

    def __len__(self) -> int:
        return len(self.prepared.table.frame)

    def title(self) -> str:
        """That of the brief of all the posts."""
        return titled(self.prepared.view(Request())).title if len(self) else ""

    def result(self, work: Callable[..., R], *arguments: Any) -> R:
        """`work(prepared, *arguments)`, kept for downloads, Back and the Pareto front."""
        if not len(self):
            raise InputError("The store has no posts yet. They will show here as they arrive.")
        key = repr(arguments)
        if (result := self._results.get(work, {}).get(key)) is None:
            result = work(self.prepared, *arguments)
            if self._remark:
                title = f"{result.scope.title} ({self._remark})"
                result = replace(result, scope=replace(result.scope, title=title))
        # Replaced whole, since other threads may be reading it.
        others = [item for item in self._results.get(work, {}).items() if item[0] != key]
        self._results[work] = dict([*others, (key, result)][-limits.KEPT_RESULTS :])
        return cast(R, result)
