"""Places in each format. Those for people detail the largest; those for programs list all."""

from collections.abc import Iterator
from typing import Any

from microsumm.place_report import Places
from microsumm.render import csv, json, markdown, outline, text
from microsumm.render.inert import one_line
from microsumm.types import SECTIONS, Figure, Place

CREDIT = "Places from GeoNames (CC BY 4.0)."
_DETAILED, NAMED = 20, 100
_MENTIONS = '"mentions": null'


def headline(result: Places) -> str:
    places = outline.count_of(len(result.places), "place")
    found = f"{places} in {result.placed:,} of {outline.count_of(result.searched)}"
    region = ", ".join(area.name for area in result.region)
    return f"{found}, mainly in {region}" if region else found


def arranged(result: Places) -> tuple[list[Place], dict[str, list[Place]]]:
    """The places to show in full, and under headings those to name only."""
    near = [place for place in result.places if not place.far or result.scope.place]
    rest = {
        "More places": near[_DETAILED:],
        "Far from the event": [
            place for place in result.places if place.far and not result.scope.place
        ],
    }
    return near[:_DETAILED], {heading: places for heading, places in rest.items() if places}


def facts(place: Place) -> list[str]:
    point = "" if place.lat is None else f"{place.lat:.2f}, {place.lon:.2f}"
    parts = [outline.count_of(place.size), outline.whereabouts(place), point]
    return [part for part in parts if part]


def names(places: list[Place]) -> list[str]:
    more = [f"and {len(places) - NAMED:,} more"] if places[NAMED:] else []
    return [f"{place.name} ({place.size:,})" for place in places[:NAMED]] + more


def backing(figure: Figure) -> str:
    return f"as reported in {outline.backing(figure.current)}"


def _reports(place: Place) -> Iterator[str]:
    if place.kinds:
        yield "Reports: " + ", ".join(f"{kind} {count:,}" for kind, count in place.kinds.items())
    yield from (f"{outline.figure_line(figure)} · {backing(figure)}" for figure in place.figures)


def as_text(result: Places) -> str:
    detailed, rest = arranged(result)
    blocks = [text.head(result, headline(result))]
    for place in detailed:
        about = (f"    {line}" for line in (" · ".join(facts(place)), *_reports(place)))
        posts = (line for post in place.posts for line in text.post_lines(post))
        blocks.append([text.heading(place.name), *about, *posts])
    blocks += [[text.heading(title), "; ".join(names(places))] for title, places in rest.items()]
    blocks += [[CREDIT]] if any(place.kind for place in result.places) else []
    return "\n".join("".join(f"{one_line(line)}\n" for line in block) for block in blocks)


def as_markdown(result: Places) -> str:
    detailed, rest = arranged(result)
    lines = markdown.head(result, headline(result))
    for place in detailed:
        about = "  \n".join(map(markdown.escape, (" · ".join(facts(place)), *_reports(place))))
        lines += [f"## {markdown.escape(place.name)}", "", about, ""]
        lines += [*(line for post in place.posts for line in markdown.post_lines(post)), ""]
    for title, places in rest.items():
        lines += [f"## {title}", "", markdown.escape("; ".join(names(places))), ""]
    lines += [CREDIT, ""] if any(place.kind for place in result.places) else []
    return "\n".join(lines)


def as_html(result: Places, frame: str = "document.html") -> str:
    from microsumm.render import html, places

    return html.templates.get_template("places.html").render(
        summary=result, frame=frame, words=places
    )


def fragment(result: Places) -> str:
    return as_html(result, "fragment.html")


def _basics(place: Place) -> dict[str, Any]:
    fields = ("name", "kind", "region", "country", "lat", "lon", "size", "far")
    return {field: getattr(place, field) for field in fields}


def as_json(result: Places) -> str:
    places = [
        _basics(place)
        | {
            "spellings": place.spellings,
            "kinds": place.kinds,
            "figures": [json.figure_data(figure) for figure in place.figures],
            "posts": [json.post_data(post) for post in place.posts],
            "mentions": None,
        }
        for place in result.places
    ]
    region = [{"name": area.name, "country": area.country} for area in result.region]
    data = {**json.about(result), "credit": CREDIT, "region": region, "places": places}
    # There can be millions of mentions, so polars writes them. No string can be mistaken for their
    # place, since its quotes would be escaped.
    first, *rest = json.dumps(data, indent=2).split(_MENTIONS)
    return first + "".join(
        f'"mentions": {place.mentions.write_json()}{after}'
        for place, after in zip(result.places, rest, strict=True)
    )


def _flat(place: Place) -> dict[str, Any]:
    """A place as one row of a table."""
    best = place.posts[0]
    return {
        **_basics(place),
        **{kind: place.kinds.get(kind, 0) if place.kinds else None for kind in SECTIONS},
        "figures": "; ".join(map(outline.figure_line, place.figures)),
        **{f"best_post_{field}": getattr(best, field) for field in ("text", "time", "url")},
    }


def as_csv(result: Places) -> str:
    rows = [_flat(place) | {"credit": CREDIT} for place in result.places]
    columns = list(rows[0]) if rows else ["name", "country", "lat", "lon", "size"]
    return csv.covered_table(result, headline(result), rows, columns)


def as_geojson(result: Places) -> str:
    """RFC 7946: longitude comes first, and a place that is not located has a null geometry."""
    features = [
        {
            "type": "Feature",
            "geometry": None
            if place.lat is None
            else {"type": "Point", "coordinates": [place.lon, place.lat]},
            "properties": _flat(place),
        }
        for place in result.places
    ]
    data = {"type": "FeatureCollection", **json.about(result), "credit": CREDIT}
    return json.dumps(data | {"features": features}, indent=2)
