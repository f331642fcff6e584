"""No method is scored on an event that it has learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from microsumm.digest.method import Digest
from microsumm.ensembles.ballot import Ensemble
from microsumm.ensembles.supervised import Example, Supervised, Trained
from microsumm.ensembles.voters import StandIn, voter
from microsumm.errors import OptionError
from microsumm.methods import Method
from microsumm.progress import track


class _LeakError(Exception):
    """A method has learned from an event, and there is no form of it that has not."""


def without_leaks(
    methods: Mapping[str, Method], examples: Sequence[Example], seed: int
) -> tuple[dict[str, list[Method]], list[str]]:
    """Each method as it is to run on each event, and notices of what that changes."""
    folds = [_Fold(example, examples, seed) for example in examples]
    fair, changed, refused = {}, [], []
    for label, method in track(methods.items(), "Holding events out"):
        try:
            fair[label] = [fold.held_out(method) for fold in folds]
        except _LeakError:
            refused.append(
                f"{label} is left out: it learned from these posts, so its score would mean "
                "nothing. Give a data set of several events, and each is held out in turn."
            )
        else:
            changed += [label] if any(form is not method for form in fair[label]) else []
    if not fair:
        raise OptionError(refused[0])
    notice = f"Scored leave-one-event-out, having learned from other events: {', '.join(changed)}."
    return fair, [notice, *refused] if changed else refused


@dataclass(frozen=True)
class _Fold:
    event: Example
    """The event to be scored."""
    examples: Sequence[Example]
    seed: int

    def held_out(self, method: Method) -> Method:
        """The same object, if nothing needs to change."""
        if isinstance(method, Digest):
            tuned = method.model().events
            seen = [event.name for event in tuned if event.is_in(self.event.corpus)]
            seen = seen or [event.name for event in tuned if event.name == self.event.name]
            if len(seen) > 1:
                raise _LeakError
            return method.unseen(seen[0]) if seen else method
        if isinstance(method, Supervised):
            trained = Trained(method, method.load())
            form = self._retrained(trained, always=not method.model)
            return method if form is trained else form
        if isinstance(method, Trained):
            return self._retrained(method, always=False)
        if isinstance(method, Ensemble) and (base := self._base(method.base)) is not method.base:
            return replace(method, base=base)
        return method

    def _retrained(self, trained: Trained, *, always: bool) -> Trained:
        """Trained on the other events; unless `always`, only if its model has seen this one."""
        base = self._base(trained.base)
        seen = any(event.is_in(self.event.corpus) for event in trained.model.events)
        others = [other for other in self.examples if not other.marked.is_in(self.event.corpus)]
        if others and (always or seen):
            return replace(trained.untrained(), base=base).fit(others, self.seed)
        if seen:
            raise _LeakError
        if base is trained.base:
            return trained
        return Trained(replace(trained.method, base=base), trained.model)

    def _base(self, names: tuple[str, ...]) -> tuple[str, ...]:
        methods = [voter(name) for name in names]
        fair = [self.held_out(method) for method in methods]
        if all(form is method for form, method in zip(fair, methods, strict=True)):
            return names
        return tuple(map(StandIn.of, names, fair))
