import random

import pytest

WORDS = [a + b for a in ("riv", "dam", "boat", "rain", "mud", "fire") for b in "aoukxzbm"]


@pytest.fixture
def dataset(tmp_path):
    """Three invented events of 60 posts, whose two references each are among the longest."""
    folder = tmp_path / "events"
    for name in ("fire", "flood", "quake"):
        rng = random.Random(name)
        posts = [" ".join(rng.choices(WORDS, k=rng.randint(3, 14))) for _ in range(60)]
        (folder / name / "references").mkdir(parents=True)
        (folder / name / "posts.txt").write_text("\n".join(posts))
        for number in (1, 2):
            reference = rng.sample(sorted(posts, key=len)[-10:], 3 + number)
            (folder / name / "references" / f"{number}.txt").write_text("\n".join(reference))
    return folder
