"""A map as a PNG, for formats that cannot hold an SVG."""

import io
import re
import unicodedata

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from microsumm.render.maps import HEIGHT, WIDTH, Map

# Shapes are drawn without smoothing, so they are drawn large and then reduced.
_SCALE, _REDUCED = 4, 2
_WATER, _LAND, _EDGE, _DOT, _INK = "#e1eaf2", "#ffffff", "#b9c2cc", "#c2413bb8", "#1b2026"
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


def map_png(laid_out: Map) -> bytes:
    image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE), _WATER)
    draw, marks = ImageDraw.Draw(image, "RGBA"), laid_out.layers["narrow"]
    for layer, path in laid_out.paths.items():
        for shape in path.split("M")[1:]:
            steps = np.array(re.findall(r"-?\d+", shape), dtype=int).reshape(-1, 2)
            points = (steps.cumsum(axis=0) * _SCALE).ravel().tolist()
            if layer != "border":
                draw.polygon(points, fill=_LAND if layer == "land" else _WATER)
            draw.line(points, fill=_EDGE, width=_SCALE)
    for dot in marks.dots:
        draw.circle((dot.x * _SCALE, dot.y * _SCALE), dot.radius * _SCALE, _DOT, _LAND, _SCALE)
    font = ImageFont.load_default(marks.font * _SCALE * 0.9)

    def write(x: float, y: float, text: str, anchor: str) -> None:
        # The font has plain Latin letters only. The list of places has every name as it is.
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        draw.text(
            (x * _SCALE, y * _SCALE), plain, _INK, font, anchor, stroke_width=8, stroke_fill=_LAND
        )

    for label in marks.labels:
        write(label.x, label.y, label.text, _ANCHORS[label.anchor])
    bar = np.array([10, HEIGHT - 10, 10 + laid_out.scale_length, HEIGHT - 10]) * _SCALE
    draw.line(bar.tolist(), fill=_INK, width=_SCALE)
    write(12, HEIGHT - 25, f"{laid_out.scale_km:,} km", "lm")
    draw.rectangle((0, 0, image.width - 1, image.height - 1), outline=_EDGE, width=_SCALE)
    saved = io.BytesIO()
    image.reduce(_REDUCED).save(saved, "PNG")
    return saved.getvalue()
