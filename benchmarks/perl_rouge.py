"""Run the real ROUGE-1.5.5, to check and to time ours against."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from microsumm.metrics.yardsticks import perl_rouge_folder

Case = tuple[Sequence[str], Sequence[Sequence[str]]]
"""A summary and its references."""

_SCRIPT = perl_rouge_folder() / "ROUGE-1.5.5.pl"
_RESULT = re.compile(r"(ROUGE-\S+) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)")


def _perl(*arguments: Any, **keywords: Any) -> str:
    command = ["perl", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **keywords).stdout


def perl_scores(cases: Sequence[Case], *, wordnet: bool = False) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as name:
        folder, data = Path(name), perl_rouge_folder() / "data"
        shutil.copy(data / "smart_common_words.txt", folder)
        # rouge-metric's own set-up matches no list of irregular forms, and so has none.
        ending, database = "exc" if wordnet else "none", folder / "WordNet-2.0.exc.db"
        _perl("buildExeptionDB.pl", ".", ending, database, cwd=data / "WordNet-2.0-Exceptions")
        entries = []
        for number, (summary, references) in enumerate(cases, 1):
            paths = [folder / f"{number}-{place}" for place in range(len(references) + 1)]
            for path, lines in zip(paths, [summary, *references], strict=True):
                path.write_text("\n".join(lines) + "\n", "utf-8")
            entries.append(" ".join(path.name for path in paths))
        (folder / "cases").write_text("\n".join(entries) + "\n")
        # Two resamples, not a thousand: the script's confidence intervals are not compared.
        flags = ["-n", 2, "-2", 4, "-u", "-m", "-s", "-d", "-r", 2, "-z", "SPL"]
        output = _perl(_SCRIPT, "-e", folder, *flags, "cases", "X", cwd=folder)
    scores: list[dict[str, Any]] = [{} for _ in cases]
    for measure, number, *values in _RESULT.findall(output):
        score = zip(("recall", "precision", "f1"), map(float, values), strict=True)
        scores[int(number) - 1][measure.lower()] = dict(score)
    return scores


def perl_stems(words: Sequence[str]) -> list[str]:
    source = _SCRIPT.read_text("latin-1")
    stemmer = source[source.index("\nsub stem") :]
    program = stemmer + '\ninitialise(); while (<STDIN>) { chomp; print stem($_), "\\n" }'
    return _perl("-e", program, input="\n".join(words) + "\n").splitlines()
