import random
import re

import numpy as np
import polars as pl
import pytest
from matplotlib.path import Path

from benchmarks.browsers import BROWSERS, launched
from microsumm import Place, Places
from microsumm.render.maps import lay_out
from microsumm.result import InputCounts

OVERLAPPING_LABELS = """() => {
  const frame = document.querySelector(".map svg").getBoundingClientRect();
  const boxes = [...document.querySelectorAll(".map text")]
    .map((text) => text.getBoundingClientRect()).filter((box) => box.width);
  const touch = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const bad = boxes.filter((a, i) => a.left < frame.left || a.right > frame.right
    || boxes.slice(0, i).some((b) => touch(a, b)));
  return [boxes.length, bad.length, Math.min(...boxes.map((box) => box.height))];
}"""


def town(name, lat, lon, size=1, **more):
    return Place(name, "town", lat=lat, lon=lon, size=size, mentions=pl.DataFrame(), **more)


def is_on_land(map, dot):
    rings = (
        np.array(re.findall(r"-?\d+", ring), dtype=int).reshape(-1, 2).cumsum(0)
        for ring in map.paths["land"].split("M")[1:]
    )
    return sum(Path(ring).contains_point((dot.x, dot.y)) for ring in rings) % 2 == 1


@pytest.mark.parametrize(
    ("land", "sea"),
    [
        ((6.93, 80.6), (6.9, 79.2)),  # Sri Lanka
        ((39.76, -121.62), (38.5, -124.5)),  # A continent that goes far beyond the frame
        ((-17.8, 178.0), (-17.0, -178.5)),  # Across the date line
    ],
)
def test_dots_and_outlines_agree(land, sea):
    map = lay_out([town("Land", *land), town("Sea", *sea)])
    assert [is_on_land(map, dot) for dot in map.layers["wide"].dots] == [True, False]
    assert map.scale_km <= 200


def test_the_frame_is_fitted_to_the_event():
    near = [town(f"Town {n}", 39.5 + n / 10, -121.6, size=9) for n in range(6)]
    map = lay_out([*near, town("Stray", 34, -118), town("Abroad", 51, 0, far=True)])
    assert [dot.place.name for dot in map.layers["wide"].dots] == [place.name for place in near]
    assert map.beyond == 1


@pytest.mark.skipif(BROWSERS["chromium"] is None, reason="needs chromium on the PATH")
def test_labels_do_not_collide_at_any_width():
    rng = random.Random(0)
    names = [
        "Wimmera MWM",
        "Ill",
        "San Luis Obispo de Tolosa y Morro",
        "حفر الباطن",
        "東京",
        "Ōtaki",
    ]
    places = [
        town(rng.choice(names), rng.gauss(39, 0.5), rng.gauss(-121, 0.8), size=500 // rank)
        for rank in range(1, 90)
    ]
    html = Places(places, input=InputCounts(9, 9, 0)).render("html")
    with launched("chromium") as browser:
        page = browser.new_page()
        page.set_content(html)
        for width in (1200, 600, 360):
            page.set_viewport_size({"width": width, "height": 900})
            shown, overlapping, height = page.evaluate(OVERLAPPING_LABELS)
            assert (shown > 8, overlapping, height > 10) == (True, 0, True), width
