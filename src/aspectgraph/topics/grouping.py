"""Makes a taxonomy for a graph's aspects: the common themes that they speak of, and themes of their own."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aspectgraph.topics.embedding import Embedder, Vectors
from aspectgraph.topics.matching import Matcher, meanings, near, reads, words_of
from aspectgraph.topics.taxonomy import OVERALL, Theme, common_themes

FEWEST_THEMES, MOST_THEMES = 15, 28  # Beside (overall) and (other).

_ASPECTS_GROUPED = 600
_MOST_KEYWORDS = 40
_LEAST_SHARE = 0.003
_MIN_MENTIONS_TO_ADD = 4  # Growth never removes a theme, so it adds none for an aspect that is rarer than this.
# An aspect with more than this share and count of mentions stands alone, unless another is this much nearer than near.
_LARGE_SHARE, _LARGE_COUNT, _SYNONYM = 0.005, 5, 0.15
_DEMONSTRATIVE = re.compile(r"\b(?:this|these|эт(?:от|а|и|ого|ом|у))\s+\Z", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"\b[a-zа-я]+,? \Z")
# "This flavor" and "this price" point at a side of the product, not at the product.
_NEVER_THE_PRODUCT = {"taste", "price", "size", "design", "quality", "features", "smell", "texture", "ingredients"}
_KINDS_OF_PRODUCT = (
    "phone, smartphone, mobile, cellphone, iphone, handset",
    "laptop, computer, notebook, chromebook, macbook, machine",
    "earphone, headphone, headset, earbud, ear phone, head phone, head set",
    "ice cream, gelato, ice, cream",
    "hotel, motel, resort, property, stay",
    "restaurant, place, spot",
    "tablet",
    "book",
    "movie, film",
    "game",
    "airline, flight",
    "платье, куртка, кофта, кофточка, футболка, юбка, блузка, свитер, майка, рубашка, джинсы, костюм, пальто, одежда, "
    "шапка, шарф, штаны, брюки, шорты, топ, пижама, водолазка, кардиган, толстовка, курточка, колготки, носки, трусы",
    "телефон, смартфон",
    "ноутбук",
    "наушник",
    "ресторан, заведение, место, кафе",
    "отель, гостиница",
)
_ANY_PRODUCT = (
    "device",
    "unit",
    "brand",
    "model",
    "experience",
    "everything",
    "overall",
    "company",
    "version",
    "working",
)


@dataclass(slots=True)
class Usage:
    """How an aspect is written, in a sample of its mentions."""

    mentions: int = 0
    pointed_at: int = 0  # After "this" or "these".
    mid_sentence: int = 0
    capitalised: int = 0  # Of those in mid-sentence.

    def see(self, before: str, words: str) -> None:
        """Count a mention, given the text just before it."""
        self.mentions += 1
        self.pointed_at += bool(_DEMONSTRATIVE.search(before) or _DEMONSTRATIVE.match(words.partition(" ")[0] + " "))
        if _MID_SENTENCE.search(before):
            self.mid_sentence += 1
            self.capitalised += words[:1].isupper() and not words.isupper()


@dataclass(slots=True, eq=False)
class _Group:
    theme: Theme
    members: list[str] = field(default_factory=list)  # The most mentioned first.
    mentions: int = 0
    pinned: tuple[str, ...] = ()  # The aspects in the name of a previous theme, which stay in it.


def make_taxonomy(
    usage: Mapping[str, Usage], brands: Collection[str], embedder: Embedder | None, previous: Sequence[Theme] = ()
) -> list[Theme]:
    """Group aspects, the most mentioned first. Each joins the theme that it names or is nearest to, or starts one.

    Every theme of `previous`, an earlier result, is retained under its name, unless that now names the product.
    """
    ranked = sorted(usage.keys() - {OVERALL}, key=lambda aspect: (-usage[aspect].mentions, aspect))[:_ASPECTS_GROUPED]
    overall = _the_product(ranked, usage, {aspect for theme in previous for aspect in _get_name_aspects(theme)})
    taken = set(map(words_of, overall.keywords))
    common = [replace(t, keywords=tuple(k for k in t.keywords if words_of(k) not in taken)) for t in common_themes()]
    groups = {theme.name: _Group(theme) for theme in common}
    matcher, loose = Matcher([overall, *common], brands), []
    for aspect in ranked:
        if (name := matcher.by_words(aspect)) is None:
            loose.append(aspect)
        elif name != OVERALL:
            groups[name].members.append(aspect)
            groups[name].mentions += usage[aspect].mentions
    groups |= _create_pinned_groups([theme for theme in previous if theme.name not in groups], matcher)
    _place(loose, usage, groups, matcher, embedder)

    least = _LEAST_SHARE * sum(usage[aspect].mentions for aspect in ranked)
    largest = sorted((g for g in groups.values() if g.mentions), key=lambda group: -group.mentions)[:MOST_THEMES]
    kept = largest[:FEWEST_THEMES] + [group for group in largest[FEWEST_THEMES:] if group.mentions > least]
    if previous:
        names = {theme.name for theme in previous}
        added = [g for g in kept if g.theme.description or g.mentions >= _MIN_MENTIONS_TO_ADD]
        kept = [g for g in groups.values() if g.theme.name in names or g in added]
        kept.sort(key=lambda group: -group.mentions)
    taken |= {words_of(keyword) for group in kept for keyword in group.theme.keywords}
    themes = []
    for group in kept:
        # An aspect that holds one of the keywords needs none of its own, which would only attract strangers.
        keywords, held = list(group.theme.keywords), {aspect for aspect in group.pinned if " " not in aspect}
        for aspect in group.members:
            words = words_of(aspect)
            if aspect in loose and words not in taken and not held & {*words} and len(keywords) < _MOST_KEYWORDS:
                keywords.append(aspect)
                taken.add(words)
                held |= {*words} if len(words) == 1 else set()
        description = group.theme.description or "Mentions of " + ", ".join(group.members[:3] or group.pinned)
        themes.append(Theme(_name(group, usage), description, tuple(keywords), group.theme.opinions or ()))
    return [*themes, overall]


def with_implied(themes: list[Theme], opinions: Counter[str], mentions: int, has_limit: bool = True) -> list[Theme]:
    """Add the common themes that only opinions speak of ("overpriced"), up to `MOST_THEMES` if `has_limit`."""
    matcher, implied = Matcher(common_themes()), Counter[str | None]()
    for opinion, count in opinions.items():
        implied[matcher.implied(opinion)] += count
    names, taken = {t.name for t in themes}, {words_of(keyword) for theme in themes for keyword in theme.keywords}
    missing = [t for t in common_themes() if t.name not in names and implied[t.name] > _LEAST_SHARE * mentions]
    added = [replace(t, keywords=tuple(k for k in t.keywords if words_of(k) not in taken)) for t in missing]
    return [*themes[:-1], *added[: MOST_THEMES + 1 - len(themes) if has_limit else None], themes[-1]]


def _create_pinned_groups(themes: Iterable[Theme], matcher: Matcher) -> dict[str, _Group]:
    """Start a group for each previous theme, with the aspects in its name that `matcher` assigns nowhere else."""
    groups = {}
    for theme in themes:
        if pinned := tuple(aspect for aspect in _get_name_aspects(theme) if matcher.by_words(aspect) is None):
            groups[theme.name] = _Group(Theme(theme.name, keywords=pinned), pinned=pinned)
    return groups


def _get_name_aspects(theme: Theme) -> list[str]:
    aspects = [theme.name] if theme.name in theme.keywords else theme.name.split(" & ")
    return [aspect for aspect in aspects if aspect in theme.keywords]


def _the_product(ranked: list[str], usage: Mapping[str, Usage], theme_aspects: Collection[str]) -> Theme:
    """Find what the product itself is called: "this phone", a usual kind of product, or a proper name.

    Capitalization alone is not enough to take one of `theme_aspects` from the theme that is named after it.
    """
    common, total = Matcher(common_themes()), sum(usage[aspect].mentions for aspect in ranked)
    names = list(_ANY_PRODUCT)
    for aspect in ranked:
        use, theme = usage[aspect], common.by_words(aspect)
        pointed = use.pointed_at >= max(2, 0.15 * use.mentions) and use.mentions >= 0.01 * total
        proper = use.capitalised >= max(3, 0.7 * use.mid_sentence) and theme is None
        if (pointed and theme not in _NEVER_THE_PRODUCT) or (proper and aspect not in theme_aspects):
            names.append(aspect)
    for kind in _KINDS_OF_PRODUCT:
        words = kind.split(", ")
        mentions = sum(usage[word].mentions for word in words if word in usage)
        names += words if mentions > 0.04 * total else []
    return Theme(OVERALL, "The product as a whole, and names", tuple({words_of(n): n for n in names}.values()), ())


def _place(
    loose: list[str], usage: Mapping[str, Usage], groups: dict[str, _Group], matcher: Matcher, embedder: Embedder | None
) -> None:
    """Compare with each theme's leading aspects only, so that a chain of near neighbours cannot drift."""
    leaders = [
        (a, g)
        for g in groups.values()
        for a in g.pinned[:1]
        or [m for m in g.members if (m in g.theme.keywords or not m.isascii()) and " " not in m][:2]
    ]
    large = max(_LARGE_COUNT, _LARGE_SHARE * sum(use.mentions for aspect, use in usage.items() if aspect != OVERALL))
    vectors = _vectors([aspect for aspect, _ in leaders] + loose, embedder)
    own = {aspect: group for group in groups.values() for aspect in group.pinned}
    for aspect in loose:
        keys = [aspect, *reversed(matcher.without_product(words_of(aspect)))]
        group = next((own[key] for key in keys if key in own), None)
        if group is None and embedder and leaders:
            least = near(embedder) + _SYNONYM * (usage[aspect].mentions > large)
            cosines = np.array([vectors[leader] for leader, _ in leaders]) @ vectors[aspect]
            group = leaders[cosines.argmax()][1] if cosines.max() >= least else None
        if group is None:
            group = groups.setdefault(aspect, _Group(Theme(aspect)))
            leaders.append((aspect, group))
        own.setdefault(aspect, group)
        group.members.append(aspect)
        group.mentions += usage[aspect].mentions


def _name(group: _Group, usage: Mapping[str, Usage]) -> str:
    """Name a theme of the graph's own after its first aspect, and a second if that is another word and common."""
    first = group.theme.name
    others = (
        []
        if group.theme.description or group.pinned
        else [
            aspect for aspect in group.members if not {*aspect.split()} & {*first.split()} and first[:4] not in aspect
        ]
    )
    return f"{first} & {others[0]}" if others and 3 * usage[others[0]].mentions > usage[first].mentions else first


def _vectors(aspects: Iterable[str], embedder: Embedder | None) -> dict[str, Vectors]:
    texts = list(aspects)
    if embedder is None:
        return {}
    return {text: vector * reads(embedder, text) for text, vector in zip(texts, meanings(embedder, texts), strict=True)}
