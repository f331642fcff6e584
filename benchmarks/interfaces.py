"""Everything through the command, Python and the page: python -m benchmarks.interfaces [PART...]

The parts are `commands`, `readers`, `formats`, `methods` and `scorer`.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import pandas as pd

import microsumm
from benchmarks.exports import WRITERS
from benchmarks.harness import command, print_table, seconds
from benchmarks.page import serving
from benchmarks.peers import SUMY, sumy_summary
from benchmarks.perl_rouge import perl_scores
from benchmarks.synthetic import synthetic_event
from microsumm.registry import BUILT_IN

SIZES = (200, 20_000, 200_000)
_SEED = 2027
_RESULTS = {"brief": "brief", "summarize": "summary", "themes": "themes", "places": "places"}
_PANDAS = {
    "table.csv": pd.read_csv,
    "table.csv.gz": pd.read_csv,
    "table.xlsx": pd.read_excel,
    "table.json": pd.read_json,
    "table.jsonl": partial(pd.read_json, lines=True),
}


def _cell(*times: float) -> str:
    return " / ".join(f"{took:.2g}" if took < 10 else f"{took:.0f}" for took in times)


def _best(size: int, work: Callable[[], Any]) -> float:
    return seconds(work, 3 if size < SIZES[-1] else 1)


def _upload(client: httpx.Client, file: Path) -> str:
    with file.open("rb") as content:
        return client.post("/api/sources", files={"files": content}).raise_for_status().json()["id"]


def _ask(client: httpx.Client, source: str, result: str = "summary", **settings: Any) -> float:
    response = client.post(f"/api/sources/{source}/{result}", json=settings)
    return response.raise_for_status().elapsed.total_seconds()


def _commands(client: httpx.Client, tables: dict[int, Path]) -> Iterator[list[str]]:
    """The page's time is that of its first answer on a file that it has just read."""
    for name, result in _RESULTS.items():
        cells = []
        _ask(client, "sample", result)
        for size, file in tables.items():
            python = _best(size, partial(getattr(microsumm, name), file))
            page = _ask(client, source := _upload(client, file), result)
            client.delete(f"/api/sources/{source}")
            cells.append(_cell(command(name, file)[0], python, page))
        yield [name, *cells]


def _methods(client: httpx.Client, tables: dict[int, Path], ids: dict[int, str]) -> Iterator[list]:
    for method in BUILT_IN:
        cells, ratios = [], []
        _ask(client, "sample", method=method)
        for size, file in tables.items():
            whole = command("summarize", file, "--method", method)[0]
            python = _best(size, partial(microsumm.summarize, file, method=method))
            cells.append(_cell(whole, python, _ask(client, ids[size], method=method, k=21)))
            # sumy would take from minutes to days on the larger inputs.
            if method in SUMY and size == SIZES[0]:
                texts = pd.read_csv(file)["text"].tolist()
                ours = _best(size, partial(microsumm.summarize, texts, method=method))
                ratios.append(
                    f"{_best(size, partial(sumy_summary, method, texts, 20)) / ours:.1f}x"
                )
        yield [method, *cells, ", ".join(ratios)]


def _readers(client: httpx.Client, folders: dict[int, Path]) -> Iterator[list[str]]:
    for name in WRITERS:
        cells, ratios = [], []
        for size, folder in folders.items():
            file = folder / name
            python = _best(size, partial(microsumm.prepare, file))
            page = seconds(lambda f=file: client.delete(f"/api/sources/{_upload(client, f)}"), 1)
            cells.append(_cell(command("inspect", file)[0], python, page))
            if peer := _PANDAS.get(name):
                ratios.append(f"{_best(size, partial(peer, file)) / python:.1f}x")
        yield [name, *cells, ", ".join(ratios)]


def _formats(client: httpx.Client, tables: dict[int, Path], ids: dict[int, str]) -> Iterator[list]:
    summaries = {size: microsumm.summarize(file, explain=True) for size, file in tables.items()}
    for format in microsumm.Summary.renderers:
        times = (
            (
                command("summarize", file, "--format", format)[0],
                seconds(partial(summaries[size].render, format)),
                _ask(client, ids[size], format=format),
            )
            for size, file in tables.items()
        )
        yield [format, *(_cell(*three) for three in times)]


def _scorer(folder: Path) -> Iterator[list[str]]:
    texts = (folder / "lines.txt").read_text("utf-8").split("\n")
    for size in (20, 200, 2_000):
        summary, reference = texts[:size], texts[size : 2 * size]
        files = [folder / "summary.txt", folder / "reference.txt"]
        for file, lines in zip(files, (summary, reference), strict=True):
            file.write_text("\n".join(lines), "utf-8")
        python = seconds(partial(microsumm.evaluate, summary, [reference]))
        whole = command("evaluate", files[0], "--reference", files[1])[0]
        perl = seconds(partial(perl_scores, [(summary, [reference])]), 1) if size <= 200 else 0
        yield [f"{size:,}", _cell(whole, python), f"{perl / python:,.0f}x" if perl else ""]


def _loaded(client: httpx.Client, tables: dict[int, Path]) -> dict[int, str]:
    ids = {size: _upload(client, file) for size, file in tables.items()}
    for source in ids.values():
        _ask(client, source, k=5)
    return ids


def _write(root: Path) -> dict[int, Path]:
    folders = {size: root / str(size) for size in SIZES}
    for size, folder in folders.items():
        folder.mkdir()
        posts = synthetic_event(size, _SEED)
        posts = posts.with_columns(posts["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ"))
        for name, write in WRITERS.items():
            with warnings.catch_warnings(action="ignore"):
                write(posts, folder / name)
    return folders


def main(parts: Sequence[str]) -> None:
    sizes = [f"{size:,} posts" for size in SIZES]
    with tempfile.TemporaryDirectory() as root:
        folders = _write(Path(root))
        tables = {size: folder / "table.csv" for size, folder in folders.items()}
        with serving(tables[SIZES[0]]) as client:
            if "commands" in parts:
                print_table(["command", *sizes], _commands(client, tables))
            if "readers" in parts:
                print_table(["file", *sizes, "faster than pandas"], _readers(client, folders))
            if "formats" in parts:
                print_table(["format", *sizes], _formats(client, tables, _loaded(client, tables)))
            if "methods" in parts:
                rows = _methods(client, tables, _loaded(client, tables))
                print_table(["method", *sizes, "faster than sumy"], rows)
        if "scorer" in parts:
            header = ["posts in summary and reference", "command / Python", "faster than Perl"]
            print_table(header, _scorer(folders[SIZES[1]]))


if __name__ == "__main__":
    main(sys.argv[1:] or ["commands", "readers", "formats", "methods", "scorer"])
