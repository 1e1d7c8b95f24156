"""Languages: Russian, mixed files, and those that are not supported. The reviews are made up."""

from itertools import product

import pandas as pd
import pytest
from helpers import EXAMPLES, counts, labelled, triples

import aspectgraph
from aspectgraph import extract_opinions
from aspectgraph.ingest import language
from aspectgraph.topics.aspects import aspect_name

FABRIC = ["Ткань очень приятная.", "Материал тонкий и колючий.", "Швы кривые."]
POST = ["Доставка быстрая.", "Посылка шла очень долго.", "Продавец очень вежливый."]
REST = ["Цена отличная.", "Батарея слабая.", "Размер не подошёл.", "Цвет красивый."]
RUSSIAN = [" ".join(parts) for parts in product(FABRIC, POST, REST)]
GERMAN = "Die Batterie ist wirklich schlecht und der Bildschirm auch"


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        (
            "en",
            [
                "Ok",
                "Nice bass",
                "Gud",
                "owsm quality",
                "nyc prodct",
                "A+++",
                "👍",
                "Meh. No bueno",
                "Café crème is the best",
                "5/5",
            ],
        ),
        ("ru", ["Норм", "супер", "Xiaomi Redmi Note огонь", "ОЧЕНЬ ПЛОХО", "всё ок", "маломерит жутко"]),
        ("de", [GERMAN, "Sehr gut"]),
        ("es", ["La batería dura muy poco", "Muy bueno"]),
        ("uk", ["Дуже гарна якість, дякую продавцеві"]),
        ("zh", ["质量很好"]),
    ],
)
def test_languages_are_told_apart_even_in_a_word_or_two(code, texts):
    assert {text: language(text) for text in texts} == dict.fromkeys(texts, code)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Чехол очень удобный, но замок хлипкий.",
            [("Чехол", "очень удобный", "positive"), ("замок", "хлипкий", "negative")],
        ),
        ("Мне не понравился соус.", [("соус", "не понравился", "negative")]),
        ("ОТЛИЧНЫЙ ЭКРАН👍", [("ЭКРАН", "ОТЛИЧНЫЙ", "positive")]),
        ("Всем рекомендую!", [(None, "рекомендую", "positive")]),
        ("Заказывала в марте для сестры.", []),
    ],
)
def test_russian_opinions_are_found_by_default(text, expected):
    assert triples(extract_opinions(text)[0]) == expected


def test_an_english_model_never_scores_russian(parser):
    for extractor in "rules", "keywords":
        [record] = extract_opinions("Bluetooth good, но батарея очень плохая", extractor)
        assert (record["opinions"], record["unscored"]) == ([], "unsupported language: ru")
    [mixed] = extract_opinions("The screen is great and I would buy it again for my wife. Батарея ужасная.")
    assert {("screen", "great", "positive"), ("Батарея", "ужасная", "negative")} <= {*triples(mixed)}


def test_russian_aspects_meet_in_one_form():
    forms = {"ткань": ["Ткани", "тканью"], "качество пошива": ["качеством пошива"], "грибной суп": ["грибные супы"]}
    forms |= {
        "(overall)": ["товаром", "эта вещь"],
        "джинсы": ["джинсами"],
        "плечо": ["плечах"],
        "майка": ["Майка"],
        "деньги": ["денег", "Деньги"],
        "синтетика": ["синтетика"],
    }
    assert {name: {*map(aspect_name, own)} for name, own in forms.items()} == {name: {name} for name in forms}


def test_another_language_is_stored_counted_and_in_no_score_or_share(db):
    frame = pd.DataFrame({"text": [GERMAN, "The battery is great.", "Ok"], "language": "de"})
    graph = aspectgraph.analyze(frame, db=db)
    assert "Stored but not scored (unsupported language: de): 1." in str(graph.summary)
    assert (counts(graph)[0], graph.aspects(aspect="battery")["share"].item()) == (3, 0.5)
    assert graph.cypher("MATCH (r:Review {lang: 'de'})-->(n) RETURN n").empty


def test_given_opinions_are_never_routed(load):
    graph = load([{"text": GERMAN, "opinions": [{"aspect": "Batterie", "sentiment": "negative"}]}, labelled(lang="fr")])
    assert (counts(graph)[3], graph.summary.unscored) == (1, {})


def test_a_russian_file_gets_themes_topics_and_a_report():
    graph = aspectgraph.analyze(pd.DataFrame({"отзыв": RUSSIAN}), report="report.html")
    themes = dict(graph.cypher("MATCH (a:Aspect) RETURN a.name AS aspect, a.theme AS theme").values.tolist())
    assert [themes[a] for a in ("ткань", "материал", "посылка", "цена")] == ["quality", "quality", "delivery", "price"]
    words = {word for own in graph.topics()["words"] for word in own.split(", ")}
    assert {"шов", "продавец"} <= words
    assert not {"очень", "швы"} & words
    assert "Швы" in graph.report().read_text(encoding="utf-8")


def test_russian_reviews_join_an_english_graph_whose_themes_and_topics_keep_their_names():
    graph = aspectgraph.analyze(pd.read_csv(EXAMPLES / "reviews.csv", nrows=80))
    before, labels = graph.aspects(by="theme", theme="battery")["reviews"].item(), set(graph.topics()["topic"])
    aspectgraph.analyze(pd.DataFrame({"text": RUSSIAN}))
    assert graph.aspects(by="theme", theme="battery")["reviews"].item() == before + 9
    assert set(graph.topics()["topic"]) >= labels
    assert graph.cypher("MATCH (r:Review)-[:HAS_TOPIC]->() RETURN count(DISTINCT r) AS n")["n"].item() == 80 + 36


def test_rare_russian_words_do_not_fall_into_one_theme(load):
    rare = "сетка резинка пуговица подмышка лямка пайетка бирка вышивка".split()
    graph = load([labelled((aspect, "negative"), lang="ru") for aspect in rare * 2])
    assert len(graph.aspects(by="theme")) >= len(rare) - 1
