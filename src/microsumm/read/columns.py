"""Which column holds what."""

import re
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from microsumm.read import zones
from microsumm.read.collectors import COLLECTORS, Collector
from microsumm.read.options import ReadOptions

# Best first, in the spelling that `plain` gives.
_NAMES = {
    "text": """extendedtweetfulltext fulltext originaltext text tweettext posttext tweet
        tweetcontent postcontent rawcontent content bodymarkdown body selftext messagetext message
        post tweets posts messages comment commenttext commentbody caption texte texto testo tekst
        nachricht beitrag inhalt mensaje mensagem текст сообщение 内容 正文 本文""",
    "id": "uri idstr tweetid statusid id commentid messageid postid",
    "time": """timestamputc unixtimestamp createdutc createdat datetime timestamp time date created
        postedat publishedat published posted tweetcreatedat tweetcreated tweetdate tweettime
        postdate posttime dateposted datecreated createdtime creationdate createtime pubdate
        timeutc dateutc datetimeutc createdatutc postcreated datum zeit zeitpunkt fecha data hora
        дата время 时间 发布时间 日時""",
    "author": """authorusername authorhandle authorscreenname userscreenname userhandle
        userusername accountacct screenname username handle author user authorname account from
        sender sendername autor auteur usuario benutzer nutzer автор 作者 用户昵称 用户名""",
    "url": "permalink tweeturl posturl statusurl url link",
    "language": "lang language tweetlanguage langs userlangs sprache langue idioma",
}
ROLES = {role: tuple(names.split()) for role, names in _NAMES.items()}
_NO_POSTS = re.compile(
    "description|bio|about|name|location|address|error|detail|note|summary|keyword|tags"
)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Without letter case, spaces, punctuation and a remark in brackets."""
    return re.sub(r"[(\[][^()]*[)\]]\s*$|[\W_]", "", name.casefold()) or name


_COLLECTORS = [(tool, set(map(plain, tool.has))) for tool in COLLECTORS]
KNOWN_NAMES = frozenset().union(*ROLES.values(), *(has for _, has in _COLLECTORS))


def distinct(header: Iterable[object]) -> list[str]:
    """A name for each column, none twice, and none that polars would take for a pattern."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str("" if cell is None else cell).encode(errors="replace").decode()
        name = name.strip().lstrip("^*") or f"column {number}"
        while name in names:
            name += f" {number}"
        names[name] = None
    return list(names)


def find(names: Iterable[str], wanted: str) -> str | None:
    names = list(names)
    alike = (name for name in names if plain(name) == plain(wanted))
    return wanted if wanted in names else next(alike, None)


def collector_of(names: Iterable[str]) -> Collector:
    spelled = set(map(plain, names))
    return next((tool for tool, has in _COLLECTORS if has <= spelled), Collector())


def by_name(names: Iterable[str], options: ReadOptions) -> dict[str, list[str]]:
    """The columns that could fill each role, best first."""
    names = list(names)
    spelled = {_without_zone(name): name for name in reversed(names)}
    spelled |= {plain(name): name for name in reversed(names)}
    given = {role: find(names, name) for role, name in options.columns.items()}
    found = {
        role: [spelled[n] for n in known if n in spelled and spelled[n] not in given.values()]
        for role, known in ROLES.items()
    }
    for role, known in collector_of(names).fields.items():
        if (present := [name for n in known if (name := find(names, n))]) or role != "text":
            found[role] = present
    found |= {role: [name] if name else [] for role, name in given.items()}
    return {role: columns for role, columns in found.items() if columns}


@lru_cache(maxsize=4096)
def _without_zone(name: str) -> str:
    """A time's column may be named with its zone, as in time_est."""
    bare = plain(name).removesuffix(plain(zones.in_header(name) or ""))
    return bare if bare in ROLES["time"] else plain(name)


def listed(names: Iterable[str]) -> str:
    names = [name[:40] for name in names]
    return ", ".join(names[:30]) + (f" and {len(names) - 30:,} more" if len(names) > 30 else "")


def prose_columns(sample: pl.DataFrame) -> list[str]:
    """The columns whose values read like posts."""
    found = []
    for column in sample.select(pl.selectors.string()):
        values = column.drop_nulls()
        words = values.str.count_matches(r"\p{Han}|\p{Hiragana}|\p{Thai}{3}|\p{L}[^\s]*")
        data = values.str.contains(r'^(?:[\[{]["\[{\']|<\w)|\d:\d\d:\d\d.*\d{4}$')
        prose = ((words >= 3) & ~data).sum() > len(sample) / 2
        varied = values.n_unique() > len(values) / 4
        if (
            prose
            and varied
            and (len(values) > 1 or sample.width < 4)
            and not _NO_POSTS.search(plain(column.name))
        ):
            found.append(column.name)
    return found
