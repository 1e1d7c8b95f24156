from pathlib import Path

import pytest
import yaml
from helpers import counts, dump, labelled, run, save, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

import aspectgraph
from aspectgraph import InputError
from aspectgraph.records import Mention
from aspectgraph.topics.aspects import aspect_name, normalize_category, subject_name
from aspectgraph.topics.matching import Matcher
from aspectgraph.topics.taxonomy import Theme, read_taxonomy


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Cookie Pieces", "cookie piece"),
        ("bass", "bass"),
        ("tasting", "taste"),
        ("vanilla icecream", "vanilla ice cream"),
        ("lens", "lens"),
        ("my Glasses", "glasses"),
        ("Wi - Fi,", "wi-fi"),
        ("this product", "(overall)"),
        ("packaging", "packaging"),
        ("scren", "screen"),
        ("chunks of", "chunk"),
        ("battery is a", "battery"),
        ("A battery", "battery"),
        ("a series of crashes", "series of crash"),
        ("all buttons", "button"),
        ("PRICES", "price"),
        ("POP UPS", "pop up"),
        ("it", "(overall)"),
        ("the vitamin A is", "vitamin a"),
        ("the UPS", "ups"),
        *(
            (name, name.lower())
            for name in (
                "vitamin A, vitamin a, USB A, type A, series A, A series, Model A, plan B, AA, A/C, C++, C#, .NET, OR, "
                "pediatric OR, IT, IT support, BIOS, a la carte menu, all in one, A & W"
            ).split(", ")
        ),
    ],
)
def test_aspects_take_a_normal_form(words, name):
    assert aspect_name(words) == name


def said(text, aspect, opinion, sentiment="positive", **fields):
    span = aspect and [text.index(aspect), text.index(aspect) + len(aspect)]
    mention = {"aspect": aspect, "aspect_span": span, "opinion": opinion, "sentiment": sentiment}
    return {"text": text, "opinions": [mention], "brand": "Acme", **fields}


def themes(graph):
    rows = graph.cypher("MATCH (a:Aspect)-[:IN_THEME]->(t:Theme) RETURN a.name AS aspect, t.name AS theme")
    assert len(rows) == graph.stats()["aspects"][0]
    return dict(rows.values.tolist())


ASPECTS = ["price", "cost", "value", "battery", "batteries", "batery life", "screen", "display", "sound quality"]
RECORDS = [labelled((aspect, "positive"), brand="Acme") for aspect in [*ASPECTS, "Acme", "Acme's charger"]]


def test_aspects_are_grouped_by_meaning_with_no_configuration(load, db):
    kettles = [said("I love this kettle", "kettle", "love")] * 4
    graph = load([*RECORDS, *kettles, *(labelled((a, "positive")) for a in ["spout"] * 3 + ["spout cover", "expense"])])
    assert themes(graph) == {
        **dict.fromkeys(["price", "cost", "value", "expense"], "price"),
        **dict.fromkeys(["battery", "battery life", "acme's charger"], "battery"),
        **dict.fromkeys(["screen", "display"], "screen"),
        **dict.fromkeys(["spout", "spout cover"], "spout"),
        **dict.fromkeys(["acme", "kettle"], "(overall)"),
        "sound quality": "sound",
    }
    assert "theme" in graph.brands()
    assert "theme" in graph.products()


def test_a_review_counts_once_a_theme_and_an_opinion_may_imply_one(load, db):
    mixed = labelled(("price", "positive"), ("cost", "positive"), ("value", "negative"), brand="Acme")
    graph = load([mixed, said("Way overpriced", None, "Way overpriced", "negative"), said("Great", None, "Great")])
    rows = graph.brands().set_index("theme")
    assert rows["reviews"].to_dict() == {"price": 2, "(overall)": 1}
    assert rows["score"]["price"] == pytest.approx(1 / 3)
    assert graph.quotes(theme="price", aspect="(overall)")["quote"].tolist() == ["Way overpriced"]


def test_an_exported_taxonomy_changes_nothing_and_an_edited_one_needs_no_extraction(load, db):
    graph = load([*RECORDS, said("Overpriced", None, "Overpriced", "negative")])
    before, path = dump(graph), graph.export("themes.yaml")
    assert dump(aspectgraph.analyze(taxonomy=path, db=db)) == before
    entries = yaml.safe_load(path.read_text("utf-8"))["themes"]
    edited = [{**entry, "name": "Money"} if entry["name"] == "price" else entry for entry in entries]
    path.write_text(yaml.safe_dump([entry for entry in edited if entry["name"] != "sound"]))
    summary = aspectgraph.analyze("reviews.jsonl", extractor="given", taxonomy=path, db=db, topics=False).summary
    assert summary.stored == 0
    assert dict(graph.brands()[["theme", "reviews"]].values.tolist()) == {
        "Money": 4,
        "battery": 4,
        "screen": 2,
        "(overall)": 1,
        "(other)": 1,
    }


def test_a_taxonomy_written_from_scratch_places_aspects_by_keyword_or_meaning(load):
    save("Money: [price]\nHardware:\n  description: The parts\n  keywords: Batteries, screen\n", "mine.yaml")
    graph = load([*RECORDS, said("Overpriced", None, "Overpriced")], taxonomy="mine.yaml")
    found = themes(graph)
    assert [found[aspect] for aspect in ("cost", "battery life", "display", "sound quality")] == [
        "Money",
        "Hardware",
        "Hardware",
        "(other)",
    ]
    assert graph.quotes(aspect="overall")["theme"].tolist() == ["Money"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_taxonomys_values_stay_text(encoding):
    path = save("- name: no\r\n  keywords: [on, 4.0, 007, null, café]\r\n", "t.yaml", encoding)
    assert read_taxonomy(path) == [Theme("no", "", ("on", "4.0", "007", "null", "café"))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no themes"),
        ("- name: [a", "not valid YAML"),
        ("- keywords: [a]", "needs a name"),
        ("- {name: a, keyword: [b]}", "'keyword'"),
        ("- {name: a}\n- {name: A}", "two themes"),
        ("a: [x]\na: [y]", "repeated"),
        ("a: [cost]\nb: [Costs]", "both 'a' and 'b'"),
        ("- {name: a, keywords: [[b]]}", "lists of words"),
    ],
)
def test_a_bad_taxonomy_names_its_fault_and_makes_no_graph(load, text, message):
    with pytest.raises(InputError, match=message):
        load(RECORDS, taxonomy=save(text, "t.yaml"))
    assert not Path("reviews.graph").exists()


def test_without_the_embedding_model_the_run_completes_and_says_what_is_missing(monkeypatch, tmp_path):
    write_lines(Path("reviews.jsonl"), RECORDS)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = run("analyze", "reviews.jsonl", "--extractor", "given", "--report", "report.html")
    assert (done.returncode, done.stderr.count("could not be downloaded")) == (0, 1)
    graph = aspectgraph.open_graph()
    assert (themes(graph)["cost"], graph.stats()["topics"][0], counts(graph)[0]) == ("price", 0, len(RECORDS))


def test_the_name_of_a_product_without_a_brand_is_overall_but_a_flavour_is_not(load):
    app = [labelled((aspect, "positive"), product="Inkpot Pro") for aspect in ["Inkpot Pro", "camera works"] * 6]
    flavour = [labelled(("chocolate", "positive"), product="Chocolate", brand="Acme")] * 6
    rows = load(app + flavour).aspects(by="theme")
    assert dict(rows[["theme", "reviews"]].values.tolist()) == {"(overall)": 6, "camera": 6, "chocolate": 6}


@pytest.mark.parametrize(
    ("category", "opinion", "expected"),
    [
        ("FOOD#QUALITY", None, "food quality"),
        ("FOOD#QUALITY", "delicious", "food quality"),
        ("FOOD#STYLE_OPTIONS", None, "food style option"),
        ("SERVICE#GENERAL", "rude", "service"),
        ("OVERALL#OVERALL", None, "(overall)"),
        ("Cost of living", "unbearable", "cost of living"),
        ("work", None, "work"),
        ("C#", None, "c#"),
        (None, "great", "(overall)"),
    ],
)
def test_implicit_aspect_is_named_after_its_category(category, opinion, expected):
    assert subject_name(Mention(None, None, opinion, None, "positive", category)) == expected
    assert subject_name(Mention("soups", None, opinion, None, "positive", category)) == "soup"


def test_uppercase_it_is_a_pronoun_only_beside_an_uppercase_opinion():
    names = [subject_name(Mention("IT", None, opinion, None, "positive")) for opinion in ("LOVE", "helpful")]
    assert names == ["(overall)", "it"]


@given(st.lists(st.sampled_from([*"A a OR or IT the of and vitamin C# UPS # . / _ ткани".split(), ""]), max_size=5))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_normalized_name_is_lowercase_and_not_empty(tokens):
    for name in aspect_name(" ".join(tokens)), normalize_category("#".join(tokens)):
        assert name
        assert name == " ".join(name.lower().split())


def test_theme_named_after_a_two_level_category_matches_it():
    categories = ["FOOD#QUALITY", "FOOD#STYLE_OPTIONS", "SERVICE#GENERAL", "RESTAURANT#GENERAL", "RESTAURANT#PRICES"]
    matcher = Matcher([Theme(category.lower()) for category in categories])
    assert [matcher.by_words(normalize_category(c)) for c in categories] == [c.lower() for c in categories]


def test_keyword_with_a_letter_differs_from_its_noun():
    matcher = Matcher([Theme("retinol", keywords=("Vitamin A",)), Theme("supplements", keywords=("vitamin",))])
    assert [matcher.by_words(aspect_name(term)) for term in ("vitamin A", "vitamin C")] == ["retinol", "supplements"]


def test_damaged_aspect_names_are_migrated_without_extraction(load, db, monkeypatch):
    categories = ["FOOD#QUALITY", "FOOD#QUALITY", "RESTAURANT#GENERAL", "RESTAURANT#PRICES"]
    records = [
        labelled(("vitamin A", "negative"), ("vitamins", "positive"), brand="Acme"),
        {"text": "Fine.", "brand": "Acme", "opinions": [{"category": c, "sentiment": "neutral"} for c in categories]},
    ]
    expected = dump(load(records, db="expected.graph"))
    with monkeypatch.context() as patch:
        patch.setattr("aspectgraph.kg.rows.subject_name", lambda m: "vitamin" if m.aspect else "(overall)")
        patch.setattr("aspectgraph.kg.upkeep.migrate_aspect_names", lambda store: None)
        assert themes(load(records)).keys() == {"vitamin", "(overall)"}
    graph = load(records)
    assert graph.summary.stored == 0
    assert themes(graph) == {
        "vitamin": "vitamin",
        "vitamin a": "vitamin",
        "food quality": "food",
        "restaurant": "(overall)",
        "restaurant price": "price",
    }
    assert dump(graph) == expected
