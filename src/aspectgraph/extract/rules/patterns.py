"""From a parsed text's opinion words to their nouns."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

from aspectgraph.extract.degree import include_degree
from aspectgraph.extract.rules.lexicon import lexicon
from aspectgraph.records import Mention

_LONGEST_PHRASE = 4
_NEGATIONS = {"not", "n't", "nt", "never", "no", "hardly", "barely", "without", "nothing", "neither", "nor"}
_FLIPPED = {"positive": "negative", "negative": "positive", "neutral": "negative"}
_SUBJECTS = {"nsubj", "nsubjpass"}
_MODIFYING = {"amod", "compound", "nmod", "acl", "appos", "npadvmod", "poss"}
_COMPLEMENTS = {"acomp", "attr", "oprd", "xcomp", "advmod", "ccomp", "advcl", "dobj", "pobj", "prep"}
_REACH = 4  # Tokens within which a noun serves where no pattern finds one.


def mentions(parsed: Doc, text: str, offset: int) -> Iterator[Mention]:
    """Yield the mentions of a passage that starts at `offset` in `text`. An opinion with no noun has no aspect."""
    opinions = list(_opinions(parsed))
    inside = {token.i for opinion, _ in opinions for token in opinion}
    for opinion, sentiment in opinions:
        nouns = _nouns(opinion.root, inside) or _nearest(opinion, inside)
        start, end = offset + opinion.start_char, offset + opinion.end_char
        if (negation := _negation(opinion)) is not None:
            sentiment = _FLIPPED[sentiment]
            between = parsed[negation.i + 1 : opinion.start]
            if negation.i < opinion.start and not any(token in nouns or token.i in inside for token in between):
                joined = negation.i and negation.lower_ in ("n't", "nt") and not parsed[negation.i - 1].whitespace_
                start = offset + parsed[negation.i - bool(joined)].idx
        start = include_degree(text, start)
        phrases = {_phrase(other, inside) for noun in nouns for other in _with_conjuncts(noun, inside)}
        unnamed = Mention(None, None, text[start:end], (start, end), sentiment)
        spans = sorted((offset + first, offset + last) for first, last in phrases)
        yield from [unnamed._replace(aspect=text[slice(*span)], aspect_span=span) for span in spans] or [unnamed]


def _opinions(parsed: Doc) -> Iterator[tuple[Span, str]]:
    place, known = 0, lexicon().opinions
    while place < len(parsed):
        for length in range(min(_LONGEST_PHRASE, len(parsed) - place), 0, -1):
            span = parsed[place : place + length]
            sentiment = known.get(" ".join(token.lower_ for token in span))
            if length == 1 and span[0].lemma_ == "like":  # The lexicon cannot tell the verb from the preposition.
                sentiment = "positive" if span[0].pos_ == "VERB" else None
            if sentiment and not _intensifies(span):
                yield span, sentiment
                break
        place += length


def _intensifies(span: Span) -> bool:
    """Rule out the "pretty" of "pretty good"."""
    token = span.root
    return len(span) == 1 and token.dep_ == "advmod" and token.head.pos_ in ("ADJ", "ADV") and token.head.i > token.i


def _nouns(word: Token, inside: set[int], steps: int = 5) -> list[Token]:
    """Follow a word to what it describes: by modifiers, copulas, verbs and conjunctions."""

    def among(tokens: Iterator[Token] | list[Token], *roles: str) -> list[Token]:
        return [_named(t) for t in tokens if t.dep_ in roles and _is_aspect(_named(t), inside)]

    head = word.head
    if word.dep_ in _MODIFYING and head.pos_ in ("NOUN", "PROPN"):
        while head.dep_ == "compound" and head.head.i > head.i:
            head = head.head
        if _is_aspect(head, inside):
            return [head]
    subjects, objects = among(word.children, *_SUBJECTS), among(word.children, "dobj", "attr")
    after = [noun for child in word.rights if child.dep_ in ("prep", "agent") for noun in among(child.children, "pobj")]
    if own := subjects or objects:
        return own
    has_subject = any(child.dep_ in _SUBJECTS for child in word.children)
    above: list[Token] = []
    if steps and head != word and not has_subject:
        if word.dep_ == "relcl" and _is_aspect(head, inside):
            return [head]
        if word.dep_ in _COMPLEMENTS | _MODIFYING | _SUBJECTS | {"conj"}:
            above = _nouns(head, inside, steps - 1)
    return above or after


def _named(token: Token) -> Token:
    """Put its noun for "which" and "that"."""
    return token.head.head if token.tag_ in ("WDT", "WP") and token.head.dep_ == "relcl" else token


def _is_aspect(token: Token, inside: set[int]) -> bool:
    is_noun = token.pos_ in ("NOUN", "PROPN") and any(map(str.isalpha, token.text))
    return is_noun and token.i not in inside and token.lower_ not in lexicon().not_aspects


def _nearest(opinion: Span, inside: set[int]) -> list[Token]:
    sentence = opinion.sent
    near = opinion.doc[max(sentence.start, opinion.start - _REACH) : min(sentence.end, opinion.end + _REACH)]
    nouns = [token for token in near if _is_aspect(token, inside) and token.dep_ != "compound"]
    return sorted(nouns, key=lambda noun: abs(noun.i - opinion.root.i))[:1]


def _with_conjuncts(noun: Token, inside: set[int]) -> Iterator[Token]:
    """Yield a noun and those listed after it, up to one with an opinion of its own."""
    yield noun
    for other in noun.rights:
        if other.dep_ == "conj" and _is_aspect(other, inside) and not any(t.i in inside for t in other.children):
            yield from _with_conjuncts(other, inside)


def _phrase(noun: Token, inside: set[int]) -> tuple[int, int]:
    """Return the characters of a noun with the words that name it: "battery life", "indian food"."""
    parsed, start = noun.doc, noun.i
    while start and (before := parsed[start - 1]).i not in inside and not before.is_space:
        hyphen = before.text == "-" and start > 1 and not before.whitespace_ and start - 2 not in inside
        if not (hyphen or before.dep_ in ("compound", "nmod") or before.lower_ in lexicon().modifiers):
            break
        start -= 1 + hyphen
    return parsed[start].idx, noun.idx + len(noun)


def _negation(opinion: Span) -> Token | None:
    """Find the word that negates an opinion, on it or on the verb or noun that it hangs from."""
    word = opinion.root
    for _ in range(3):
        for child in word.children:
            only = child.i + 1 < len(opinion.doc) and child.nbor().lower_ in ("only", "just")
            if child.lower_ in _NEGATIONS and child.i < opinion.start and not only:
                return child
        if word.dep_ not in ("acomp", "attr", "oprd", "advmod", "amod", "dobj", "xcomp"):
            break
        word = word.head
    before = opinion.doc[opinion.start - 1] if opinion.start else None
    return before if before is not None and before.lower_ in _NEGATIONS else None
