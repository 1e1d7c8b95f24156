import csv
import datetime
import gzip
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from helpers import CLEAN, save, write_lines
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aspectgraph import InputError, extract_opinions, ingest, read_reviews
from aspectgraph.ingest import limits

SEEDED = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def write_csv(path, rows, delimiter=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def write_sheets(path, **sheets):
    with xlsxwriter.Workbook(
        path, {"strings_to_formulas": False, "strings_to_urls": False, "default_date_format": "d.m.yy"}
    ) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def as_json(value, **options):
    return json.dumps(value, default=str, ensure_ascii=False, **options).encode()


WRITERS = {
    "r.csv": write_csv,
    "semicolons.csv": lambda path, rows: write_csv(path, rows, ";", "utf-8-sig"),
    "r.tsv": lambda path, rows: write_csv(path, rows, "\t"),
    "excel.txt": lambda path, rows: write_csv(path, rows, "\t", "utf-16"),
    "r.xlsx": lambda path, rows: write_sheets(path, Reviews=[rows[0].keys(), *(row.values() for row in rows)]),
    "r.parquet": lambda path, rows: pd.DataFrame(rows).to_parquet(path),
    "r.json": lambda path, rows: path.write_bytes(as_json(rows, indent=1)),
    "wrapped.json": lambda path, rows: path.write_bytes(as_json({"id": "job", "data": {"items": rows}, "tags": ["a"]})),
    "columns.json": lambda path, rows: path.write_bytes(as_json(pd.DataFrame(rows).to_dict())),
    "r.jsonl": lambda path, rows: path.write_bytes(b"\n".join(map(as_json, rows))),
    "lines.json.gz": lambda path, rows: path.write_bytes(gzip.compress(b"\n".join(map(as_json, rows)))),
}
# Any text but markup, which is cleaned, and the two characters that a workbook cannot hold.
CHARACTERS = st.characters(
    exclude_categories=["Cs", "Cc"], exclude_characters="<&\ufeff\ufffe\uffff"
) | st.sampled_from(",;\"\t\n'\\{[ =")
TEXTS = st.text(CHARACTERS, min_size=1, max_size=30).filter(str.strip)
ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "text": TEXTS,
            "title": TEXTS | st.just(""),
            "brand": st.sampled_from(["NA", "None", "null", "Ёж", "1e5", "A, B"]),
            "rating": st.sampled_from([1, 2.5, 5]),
            "date": st.dates(datetime.date(1990, 1, 1), datetime.date(2050, 1, 1)),
        }
    ),
    min_size=1,
    max_size=6,
)


@pytest.mark.parametrize("name", WRITERS)
@settings(SEEDED, max_examples=60)
@given(rows=ROWS)
def test_any_table_of_reviews_survives_each_format(name, rows):
    rows = [{"id": f"{number:03}", **dict(sorted(row.items()))} for number, row in enumerate(rows)]
    WRITERS[name](Path(name), rows)
    for source in name, pd.DataFrame(rows):
        found = ingest.read([source]).reviews
        assert [{field: getattr(review, field) for field in rows[0]} for review in found] == rows


@settings(SEEDED, max_examples=300)
@given(st.lists(st.text() | st.sampled_from(["The battery is great", " awful screen ", "İ", "👍🏽", "&amp;", "ﬁ"])))
def test_any_text_gives_offsets_that_slice_back_to_the_words(parts):
    [record] = extract_opinions([f"{''.join(parts)}. The lid is flimsy."])
    spans = [(o[kind], o[f"{kind}_span"]) for o in record["opinions"] for kind in ("aspect", "opinion") if o[kind]]
    assert [words for words, _ in spans] == [record["text"][start:end] for _, (start, end) in spans]


def test_plain_text_has_a_review_a_line():
    lines = ["Great, really great", '"Bad" lid; cheap', "Great, really great", "[sic] fine"]
    assert read_reviews(save("\r\n\r\n".join(lines), "r.txt"))["text"].tolist() == lines


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx", "r.parquet", "r.json", "lines.json.gz"])
def test_standard_input_takes_every_format(name, monkeypatch):
    WRITERS[name](Path(name), [{"text": "Rich", "stars": 4}, {"text": "Icy", "stars": 2}])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(name).read_bytes())))
    pd.testing.assert_frame_equal(read_reviews("-"), read_reviews(name))


def test_several_files_of_different_layouts_are_one_input():
    rows = read_reviews(save(CLEAN), write_lines(Path("b.jsonl"), [{"body": "More", "manufacturer": "CAFÉ CO"}]))
    assert rows["brand"].tolist() == ["Café Co", "NA", "Café Co"]


def test_a_workbook_gives_all_its_sheets_of_reviews_and_its_products():
    may = [
        ["Reviews of May"],
        [],
        [None, "SKU", "Review"],
        [None, 7, "Fine"],
        [None, 7, None],
        [],
        [None, "007", "Bad"],
    ]
    products = [["SKU", "Name"], [7, "Kettle"], ["007", "Lamp"]]
    write_sheets("book.xlsx", Empty=[], Products=products, May=may, June=[["sku", "text"], [7, "Good"]])
    reading = ingest.read(["book.xlsx"], "book.xlsx")
    assert [(r.text, r.product) for r in reading.reviews] == [("Fine", "Kettle"), ("Bad", "Lamp"), ("Good", "Kettle")]
    assert reading.problems == [
        "book.xlsx [Products]: left out, as it has no text column",
        "book.xlsx [May]: 1 row skipped (no text): row 5",
    ]


REVIEW = {"name": "user1", "title": "Hm", "rating": 2, "body": "Loud", "id": "r1", "replies": [{"text": "Sorry"}]}
PRODUCT = {"id": "p1", "title": "Fan", "brand": "Acme", "rating": 4.3, "reviews": [REVIEW]}
BARE = [{"id": "p2", "title": "Unloved", "reviews": []}, {"id": "p3", "title": "Unseen"}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([PRODUCT, *BARE]),
        json.dumps(PRODUCT, indent=2),
        json.dumps({"title": "Export", "products": [*BARE, PRODUCT]}),
        json.dumps({"p1": PRODUCT, "p2": BARE[0]}),
        "\n".join(map(json.dumps, [PRODUCT, *BARE])),
        "\n".join(json.dumps(product, indent=2) for product in [PRODUCT, *BARE]),
        json.dumps([{"name": "Acme", "products": [{"id": "p1", "name": "Fan", "items": [REVIEW]}]}]),
        json.dumps(
            [{"review": REVIEW, "product": {"id": "p1", "name": "Fan", "brand": {"name": "Acme"}}, "n": float("nan")}]
        ),
    ],
)
def test_nested_json_gives_each_review_its_product(text):
    reading = ingest.read([save(text, "r.json")])
    assert [(r.id, r.title, r.text, r.rating, r.product_id, r.product, r.brand) for r in reading.reviews] == [
        ("r1", "Hm", "Loud", 2, "p1", "Fan", "Acme")
    ]
    assert reading.problems == []


def test_a_json_document_larger_than_the_read_buffer_is_read_whole():
    rows = [{"text": f"Review {n} " + "é" * (n % 300), "rating": 1 + n % 5} for n in range(20_000)]
    found = ingest.read([save(json.dumps({"reviews": rows, "brand": "Acme"}), "r.json")]).reviews
    assert [(r.text, r.rating, r.brand) for r in found] == [(*row.values(), "Acme") for row in rows]


def test_a_column_that_first_appears_late_is_read():
    records = [{"text": "a"}] * 4000 + [{"text": "b", "brand": "Acme", "rating": 3}]
    assert read_reviews(write_lines(Path("r.jsonl"), records)).iloc[-1][["brand", "rating"]].tolist() == ["Acme", 3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.json", b'[\n{"text": "a"},\n{"text": "b', "line 3: the JSON is broken or cut off"),
        ("r.csv.gz", gzip.compress(b"text\n" + b"fine\n" * 999)[:-9], "cannot be read"),
        ("r.xlsx", b"PK\x03\x04 and no more", "not a workbook"),
        ("r.parquet", b"PAR1 and no more", "not a Parquet file"),
        ("r.txt", b"%PDF-1.7\n1 0 obj\n", "not text"),
        ("r.txt", b"a,b\n1,2\n3,4\n", "no text column"),
        ("r.json", b"[" * 100_000, "64 levels"),
        ("r.json", b'{"a":' * 100_000, "64 levels"),
        ("r.jsonl", b'{"text": "a"}\n{"text": "b", "x":' + b"[" * 64 + b"]" * 64 + b"}", "line 2.*64 levels"),
        ("r.csv", b"text\nfine\n" + b"x" * 1_000_001, "line 3.*limit of 1,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_or_one_past_a_limit_is_refused(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_reviews(name)


@pytest.mark.parametrize(
    ("name", "start"), [("r.txt", ""), ("r.json", '["'), ("r.csv", 'text\n"' + "x\n" * 2_000_000)], ids="abc"
)
def test_a_record_that_never_ends_is_refused(name, start, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 2_000_000)
    with pytest.raises(InputError, match="goes on past the limit"):
        read_reviews(save(start + "x" * 5_000_000, name))
