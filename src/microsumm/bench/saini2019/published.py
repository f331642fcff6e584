"""The settings and figures that Saini 2019 prints. Scores are ROUGE-1, -2 and -L recall."""

from typing import NamedTuple

from microsumm.evolve.settings import ObjectiveName
from microsumm.registry import BASE_METHODS

_OBJECTIVES: dict[str, ObjectiveName] = {"Ob1": "anti-redundancy", "Ob2": "tfidf", "Ob3": "length"}


class Variant(NamedTuple):
    som: bool
    label: str

    @property
    def objectives(self) -> tuple[ObjectiveName, ...]:
        return tuple(_OBJECTIVES[name] for name in self.label.split("+"))

    @property
    def mating(self) -> str:
        return "with SOM" if self.som else "without SOM"

    def __str__(self) -> str:
        return f"{self.mating}, {self.label}"


SIZES = {"sandyhook": (34, 40), "uflood": (31, 37), "hagupit": (39, 44), "hblast": (31, 36)}
"""The fewest and the most posts, in the order of the paper's SH, UK, TH and HB."""

VARIANTS = [
    Variant(som, label) for som in (True, False) for label in ("Ob1+Ob2+Ob3", "Ob1+Ob2", "Ob1+Ob3")
]
BEST_WITH_SOM, BEST = Variant(True, "Ob1+Ob2+Ob3"), Variant(False, "Ob1+Ob2")

Scores = tuple[float | None, float, float]

TABLE_I: list[Scores] = [
    (0.4912, 0.2999, 0.4850),
    (0.4738, 0.3033, 0.4678),
    (0.4843, 0.3095, 0.4790),
    (0.4789, 0.2984, 0.4745),
    (0.4900, 0.3150, 0.4860),
    (0.4903, 0.3192, 0.4848),
]
"""In the order of `VARIANTS`, as is each event of `TABLE_II`."""

TABLE_II: dict[str, list[Scores]] = {
    "sandyhook": [
        (0.5842, 0.3612, 0.5776),
        (0.5346, 0.3303, 0.5248),
        (0.5842, 0.3775, 0.5743),
        (0.5940, 0.3612, 0.5874),
        (0.5842, 0.3721, 0.5842),
        (0.6139, 0.3975, 0.6073),
    ],
    "uflood": [
        (0.4400, 0.2469, 0.4329),
        (0.4423, 0.2714, 0.4376),
        (0.4565, 0.2791, 0.4518),
        (0.4494, 0.2577, 0.4424),
        (0.4541, 0.2822, 0.4447),
        (0.4471, 0.2623, 0.4400),
    ],
    "hagupit": [
        (0.4181, 0.2365, 0.4097),
        (0.3634, 0.2158, 0.3634),
        (0.3866, 0.2296, 0.3802),
        (0.3697, 0.2213, 0.3655),
        (0.3845, 0.2184, 0.3782),
        (0.3634, 0.2241, 0.3550),
    ],
    "hblast": [
        (0.5223, 0.3552, 0.5198),
        (0.5198, 0.3776, 0.5173),
        (0.5099, 0.3517, 0.5099),
        (0.5025, 0.3534, 0.5025),
        (0.5371, 0.3914, 0.5371),
        (0.5371, 0.3931, 0.5371),
    ],
}

TABLE_III: dict[Variant, dict[str, Scores]] = {
    BEST_WITH_SOM: {
        "sandyhook": (0.5743, 0.3848, 0.5710),
        "uflood": (0.4376, 0.2715, 0.4329),
        "hagupit": (0.3592, 0.2019, 0.3487),
        "hblast": (0.5223, 0.3552, 0.5198),
        "mean": (0.4734, 0.3033, 0.4681),
    },
    BEST: {
        "sandyhook": (0.5842, 0.3721, 0.5842),
        "uflood": (0.4376, 0.2577, 0.4376),
        "hagupit": (0.3592, 0.1923, 0.3487),
        "hblast": (0.3857, 0.3914, 0.5371),
        "mean": (0.4417, 0.3033, 0.4769),
    },
}

TABLE_IV: dict[tuple[str, Variant], Scores] = {
    ("SBest", BEST): (None, 0.3150, 0.4860),
    ("SBest", BEST_WITH_SOM): (None, 0.2999, 0.4850),
    ("UBest", BEST): (None, 0.3033, 0.4769),
    ("UBest", BEST_WITH_SOM): (None, 0.3033, 0.4681),
}

P_VALUES = {"rouge-2": "<0.00001", "rouge-l": "0.000368"}

RIVALS = (
    "engraphsumm vector components degree",
    "engraphsumm vector components length",
    "engraphsumm vector components tfidf",
    "engraphsumm vector community tfidf",
    *BASE_METHODS,
)
"""The rest of Table IV. Its figures for them are those of Dutta 2018."""
