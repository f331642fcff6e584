"""What speaks for and against each value of a figure, as numbers for the `model`'s trees."""

import numpy as np

from microsumm.figures.tally import FLUCTUATING, LATEST, LEAP, NEAR, RECENT, STEP, Tally
from microsumm.types import Floats, Mask

Features = dict[str, Floats]
# Within this ratio, two counts are as good as the same.
_SAME = 1.05
# In voices: the last word, the latest news and the settled view.
_HALF_LIVES = (2, 6, 20)


def evidence_of(tally: Tally, chances: Floats) -> Features:
    """`chances` are the probabilities that the path ends at each value."""
    return (
        _setting(tally)
        | _path(tally, chances)
        | _own_reports(tally)
        | _other_reports(tally)
        | _other_places(tally)
    )


def _setting(tally: Tally) -> Features:
    question, subject = tally.question, tally.question.subject
    setting = {
        "posts": np.log(subject.posts),
        "no disaster": subject.hazard is None,
        "in passing": subject.in_passing,
        "timed": tally.reports["timed"].max(initial=0),
        "all voices": np.log1p(tally.voices.sum()),
        "grows": tally.grows,
        "fluctuates": question.kind in FLUCTUATING,
        "toll": question.kind == "dead",
        "casualties": question.kind in ("dead", "injured"),
        "missing": question.kind in ("missing", "stranded"),
        "weather": question.kind in ("wind", "contained"),
        "of a place": question.place is not None,
        "divided": question.divided,
    }
    return {name: np.full(len(tally.values), float(fact)) for name, fact in setting.items()}


def _path(tally: Tally, chances: Floats) -> Features:
    ratios = tally.ratios(tally.values)
    return {
        "path": chances,
        "path, nearly": (abs(ratios) <= np.log(_SAME)) @ chances,
        "path, roughly": (abs(ratios) <= np.log(NEAR)) @ chances,
        "path, within a step": (abs(ratios) <= np.log(STEP)) @ chances,
        "path, higher": (ratios > np.log(_SAME)) @ chances,
        "path, lower": (ratios < -np.log(_SAME)) @ chances,
    }


def _own_reports(tally: Tally) -> Features:
    gives, reports, last = tally.gives, tally.reports, tally.span[1]
    voices, age = tally.count(gives), tally.voices.sum() - tally.voices.cumsum()
    same = abs(tally.ratios(reports["value"])) <= np.log(_SAME)
    features = {
        "voices": np.log1p(voices),
        "echo": gives @ reports["echoed"] > 0,
        "share of voices": voices / voices.max(initial=1),
        "round": tally.values % 10 ** np.floor(np.log10(tally.values.clip(10))) == 0,
        "claims since": np.log1p(reports["claims_since"][last]),
        "hours since": np.log1p(reports["hours_since"][last]),
    }
    credence = gives * reports["credence"] * reports["stated"]
    features |= {"most credence": credence.max(axis=1), "credence": np.log1p(credence.sum(axis=1))}
    for mark in ("plain", "official", "rising", "revised"):
        features[f"{mark} voices"] = np.log1p(tally.count(gives, mark))
    manners = ("opinion", "partial", "ungrounded", "grounded", "with_own", "local", "rough")
    for mark in (*manners, "guessed", "denied", "part", "foreign", "set aside"):
        features[f"share {mark}"] = gives @ reports[mark] / gives.sum(axis=1)
    for half_life in _HALF_LIVES:
        weights = tally.voices * 0.5 ** (age / half_life)
        lately = same @ weights / max(weights.sum(), 1)
        features[f"share of the last {half_life}"] = lately
        features[f"lead in the last {half_life}"] = lately / lately.max(initial=1e-9)
    return features


def _other_reports(tally: Tally) -> Features:
    """How a value stands to those reported before it, since its first report and after its last."""
    reports, (first, last) = tally.reports, (end[:, None] for end in tally.span)
    turns, ratios = np.arange(len(tally.voices)), tally.ratios(reports["value"])
    stated, passed = tally.voices > 0, tally.voices.cumsum()
    before, since, after = turns < first, turns > first, turns > last
    near = abs(ratios) <= np.log(NEAR)
    step, leap = abs(ratios) <= np.log(STEP), abs(ratios) > np.log(LEAP)
    higher = ratios > np.log(_SAME)
    # "Over 200" says nothing against 232.
    lower = (ratios < -np.log(_SAME)) & ~(step & (reports["rough"] > 0))
    new = tally.span[0][tally.gives.argmax(axis=0)] > first
    follows = new & (higher if tally.grows else higher | lower)
    counts = {
        "near": (near, "plain"),
        "a step away": (step, "plain"),
        "higher before": (higher & before, "plain"),
        "lower before": (lower & before, "plain"),
        "far lower": (lower & leap, "plain"),
        "far higher": (higher & leap, "plain"),
        "higher since": (higher & since, "plain"),
        "higher after": (higher & after, "plain"),
        "lower since": (lower & since, "plain"),
        "lower after": (lower & after, "plain"),
        "new and lower": (lower & new, "plain"),
        "officially lower since": (lower & since, "official"),
        "officially higher before": (higher & before, "official"),
        "risen to less": (lower & new, "rising"),
        "risen to more": (higher, "rising"),
        "revised since": (~tally.gives & since, "revised"),
        "successors": (follows, None),
        "clear successors": (follows & ~near & ~leap, "plain"),
        "official successors": (follows, "official"),
        "successors after": (follows & after, None),
    }
    feared = reports["guessed"] * (tally.gives @ reports["denied"] @ tally.gives == 0)
    latest = passed.argmax()
    peak = np.where(stated & before, ratios, -np.inf).max(axis=1, initial=-np.inf)
    return {name: np.log1p(tally.count(*how)) for name, how in counts.items()} | {
        "feared higher": (higher & since) @ feared / (1 + tally.count(tally.gives)),
        "credence of successors": (follows * stated * reports["credence"]).max(axis=1),
        "credence of the last word": (follows & ~near)[:, latest] * reports["credence"][latest],
        "successors set aside": np.log1p((follows & ~leap) @ reports["set aside"]),
        "peak before": np.where(np.isfinite(peak), peak, 0),
        "level before": _mean(ratios, stated & before & (passed[first] - passed <= RECENT)),
        "level after": _mean(ratios, stated & after),
    }


def _other_places(tally: Tally) -> Features:
    """A total is above its places' counts, and a place's next count may not name it."""
    rest = tally.question.rest
    stated = (rest["stance"] == "stated").to_numpy()
    given, turns = (rest[name].to_numpy()[stated][-LATEST:] for name in ("value", "turn"))
    ratios = tally.ratios(given)
    above = ratios > np.log(NEAR)
    after = above & (turns > tally.reports["turn"][tally.span[1], None])
    return {
        "others above": np.log1p(above.sum(axis=1)),
        "others above after": np.log1p(after.sum(axis=1)),
        "others a step above after": np.log1p((after & (ratios <= np.log(STEP))).sum(axis=1)),
    }


def _mean(matrix: Floats, among: Mask) -> Floats:
    return (matrix * among).sum(axis=1) / among.sum(axis=1).clip(1)
