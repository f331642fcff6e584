"""Public data. The expected tolls are model-labelled: the last that the posts bear out."""

import pytest

from microsumm.figures import find_claims, key_figures
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

WEST = "crisislex/T26/2013_West_Texas_explosion-*.csv"


@pytest.fixture
def figures(shared):
    def settle(pattern, rearrange=lambda posts: posts):
        posts = rearrange(read_posts(sorted((shared / "data").glob(pattern)), ReadOptions()).frame)
        return {f.label: f for f in key_figures(find_claims(posts), posts["text"])}

    return settle


@pytest.mark.parametrize("pattern", [WEST, "crisislex/T6/2013_West_Texas*"])
def test_west_texas(figures, pattern):
    dead = figures(pattern)["dead"]
    statuses = {reading.value: reading.status for reading in dead.history}
    assert dead.current.value in (14, 15)  # The last posts give both.
    assert {statuses[60], statuses[70]} <= {"earlier", "disputed"}


@pytest.mark.parametrize("step", [1, -1])
def test_west_texas_as_bare_lines(figures, step):
    def lines(posts):
        return read_posts(posts["text"].to_list()[::step], ReadOptions()).frame

    assert figures(WEST, lines)["dead"].current.value == 14


@pytest.mark.parametrize(
    ("pattern", "toll"),
    [
        ("crisislex/T26/*Brazil*.csv", 239),  # 245 was wrong, and is the most repeated.
        ("crisislex/T26-more/*Savar*.csv", 1127),  # 1,034 is reposted after it.
        ("idrisi/ecuador*", 413),
        ("idrisi/puebla*", 361),
        ("idrisi/hafr*", 7),
        ("ensemble*/input_datasets/sandyhook*", 27),
    ],
)
def test_death_tolls(figures, pattern, toll):
    assert figures(pattern)["dead"].current.value == toll


def test_a_quake_in_china_is_not_costa_ricas(figures):
    history = figures("crisislex/T26/*Costa_Rica*.csv")["dead"].history
    assert {2, 3} <= {reading.value for reading in history} <= {1, 2, 3}


@pytest.mark.parametrize(
    "pattern", ["fairsumm/*/input.txt", "opinosis/topics/*", "crisislex/T26/*Singapore*.csv"]
)
def test_no_figures_where_nobody_is_counted(figures, pattern):
    assert figures(pattern) == {}
