"""Sentence segmentation, and the quotes that are built on it."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectgraph.kg.store import open_store
from aspectgraph.queries.sentences import find_quote
from aspectgraph.text.segmentation import split_sentences
from aspectgraph.topics.model import sentences

PLUG_SENTENCE = "I do not think the U.S. plug is safe."
FRAGMENTS = ["U.S.", "т.к.", "Good", "bad", "👍", "é", "5", *".!?…\"'() \n\r\t\x1c\x85\xa0\u2028。", ". ", "\n\n"]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join)


@pytest.mark.parametrize(
    "marked_text",
    [
        f"It came. |{PLUG_SENTENCE} |Sad.",
        "Made in the U.S. |The plug is safe.",
        "Not the u.s. plug, nor the U.S.A. one, nor a U.K. Type G.",
        "No extras, e.g. USB cables, i.e. nothing. |Dr. Lee and Mr.Smith agree.",
        "The 5 oz. cup is not approx. ten dollars. |I got 16 oz. |It is bad.",
        "Not 3 lbs. heavy or 2 hrs. long, nor Rs. 500 or 14 fl. oz. in all.",
        "Good.|Bad!|Ugly?|Yes...|No",
        "It costs $4.50 at example.com, v2.1.|Too much",
        "it is good. |it is bad . |ok",
        "Not for me. |I said no. |The lid leaks!!! |Why?! |Oh.",
        'It is 5" wide. |It is bad. |The 6" one is fine.',
        "It broke :( sadly. |The lid is fine :)",
        "Pros\n|good sound\r\n|bad mic\n\n|Cons",
        "I do not think the\nplug is safe.\n|it sparks",
        "👍👍👍 Ok. |The lid leaks! |Oh.",
        "Вернул, т.к. не работает. |Не дёшево, т.е. 500 руб. за шт. и т.д. и т.п. |Плохо.|Очень",
        "Не взяла, т. к. Маша против. |хорошо. |плохо.",
    ],
)
def test_sentences_end_at_the_marked_boundaries(marked_text):
    text, expected = marked_text.replace("|", ""), [part.strip() for part in marked_text.split("|")]
    assert [text[start:end] for start, end in split_sentences(text)] == expected
    assert len(sentences("", text)) == len(expected)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts)
def test_spans_are_ordered_trimmed_and_cover_all_but_whitespace(text):
    spans = split_sentences(text)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def test_a_truncated_sentence_has_an_ellipsis_on_each_side():
    text = "word " * 200 + "lid" + " word" * 200
    quote = find_quote(text, [(1000, 1003)]).to_text(text)
    assert quote == "…" + "word " * 59 + "lid" + " word" * 59 + "…"


def test_quotes_evidence_and_topic_examples_keep_the_words_before_an_abbreviation(load):
    text = f"👍\n{PLUG_SENTENCE}"
    opinion = {"aspect": "plug", "aspect_span": [26, 30], "opinion": "safe", "opinion_span": [34, 38]}
    graph = load([{"text": text, "opinions": [opinion | {"sentiment": "negative"}]}], topics=True)
    assert graph.quotes()["quote"].tolist() == [PLUG_SENTENCE]
    assert "I do not think the U.S. <mark>plug</mark> is <mark>safe</mark>." in graph.report().read_text("utf-8")
    assert graph.topics()["examples"].tolist() == [[PLUG_SENTENCE]]
    with (store := open_store("reviews.graph")).session("write"):  # Version 0.1.0 stored the span of "plug is safe."
        store.write([("MATCH (:Review)-[h:HAS_TOPIC]->(:Topic) SET h.offsets = [26, 39]", {})])
    assert graph.topics()["examples"].tolist() == [[PLUG_SENTENCE]]
