"""The key figures of every public data set, and the time that they take."""

from pathlib import Path

import polars as pl

from benchmarks.harness import DATA, DUTTA_LENGTHS, dutta_file, print_table, seconds
from benchmarks.synthetic import PLANTED_FIGURE, synthetic_files
from microsumm.figures import find_claims, key_figures
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.types import Figure


def _posts(source: Path | list[Path]) -> pl.DataFrame:
    return read_posts(source, ReadOptions()).frame


def _data_sets() -> dict[str, Path | list[Path]]:
    crises = sorted((DATA / "crisislex").glob("*/*.csv"))
    return {
        **{f"{file.parent.name} {file.name.split('-')[0]}": file for file in crises},
        **{event: dutta_file(event) for event in DUTTA_LENGTHS},
        "US election": DATA / "fairsumm" / "US-Election" / "input.txt",
        "Opinosis": sorted((DATA / "opinosis" / "topics").iterdir()),
    }


def _described(figure: Figure) -> str:
    others = ", ".join(f"{r.value} {r.status}" for r in figure.history if r != figure.current)
    return f"{figure.label} **{figure.current.value}**" + (f" ({others})" if others else "")


def _figures_row(name: str, posts: pl.DataFrame) -> list[str]:
    figures = key_figures(find_claims(posts), posts["text"])
    return [name, "; ".join(map(_described, figures)) or "none"]


def _timing_row(size: int) -> list[str]:
    posts = _posts(synthetic_files(size))
    claims = find_claims(posts)
    found = [(f.label, f.current.value) for f in key_figures(claims, posts["text"])]
    return [
        f"{size:,}",
        f"{len(claims):,}",
        f"{seconds(lambda: find_claims(posts)):.3f}",
        f"{seconds(lambda: key_figures(claims, posts['text'])):.3f}",
        "yes" if PLANTED_FIGURE in found else "NO",
    ]


def main() -> None:
    rows = (_figures_row(name, _posts(source)) for name, source in _data_sets().items())
    print_table(["data", "figures"], rows)
    header = ["posts", "claims", "finding (s)", "settling (s)", "planted figure found"]
    print_table(header, map(_timing_row, (2_000, 100_000, 1_000_000)))


if __name__ == "__main__":
    main()
