import datetime
from pathlib import Path

import pandas as pd
import pytest
from helpers import CLEAN, labelled, save, write_lines

from aspectgraph import InputError, ingest, read_reviews


def test_columns_are_recognised_and_values_keep_their_form():
    rows = read_reviews(save(CLEAN))
    assert list(rows)[:7] == ["id", "text", "title", "rating", "date", "product", "brand"]
    assert rows[["text", "title", "rating", "product", "brand"]].values.tolist() == [
        ["Rich, and it’s smooth", "Nice", 4.5, "Brûlée", "Café Co"],
        ["Too icy", "", 2.0, "007", "NA"],
    ]
    assert rows["date"].tolist() == [pd.Timestamp("2024-03-25"), pd.Timestamp("2024-04-01")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp1252"),
        (CLEAN.replace(",4.5,", ",9,").replace(",2,", ",4,"), "utf-8"),
        (CLEAN.replace(",4.5,", ",9/10,").replace(",2,", ",★★☆☆☆,"), "utf-8"),
        (CLEAN.replace(",4.5,", ",90,").replace(",2,", ",40,"), "utf-8"),
        (CLEAN.replace("2024-03-25", "25 марта 2024 г.").replace("2024-04-01", "01.04.2024"), "utf-8"),
        (
            CLEAN.replace("2024-03-25", "Reviewed on 25/03/2024").replace("2024-04-01", "Reviewed on 01/04/2024"),
            "utf-8",
        ),
        (CLEAN.replace("2024-03-25", '"03 25, 2024"').replace("2024-04-01", "1711929600000"), "utf-8"),
        (CLEAN.replace("2024-03-25", "2024-03-25T23:30:00-08:00").replace("2024-04-01", "20240401"), "utf-8"),
        (CLEAN.replace("Café Co", "Caf&eacute; Co"), "utf-8"),
        ("sep=,\n" + CLEAN.replace("NA,", "\ufeff" + CLEAN.partition("\n")[0] + "\nNA,"), "utf-8"),
        (CLEAN.replace("NA,", "NA\0\u200b ,"), "utf-8"),
        (CLEAN.replace("4.5", "４．５"), "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        ("Review export\n\n" + CLEAN + ",,,,,\n\n", "utf-8"),
        (CLEAN.replace(",", ";").replace("Rich;", "Rich,").replace("4.5", "4,5"), "utf-8"),
        (CLEAN.replace(",", "\t").replace("Rich\t", "Rich,"), "utf-8"),
        (CLEAN.replace("title,text", "Review Title,REVIEW_BODY ").replace("rating", "Stars"), "utf-8"),
        (CLEAN.replace("2024-03-25", "25/03/2024").replace("2024-04-01", "01/04/2024"), "utf-8"),
        (CLEAN.replace("2024-03-25", "3/25/24").replace("2024-04-01", "4/1/24"), "utf-8"),
        (CLEAN.replace("2024-03-25", "25-Mar-24").replace("2024-04-01", "1711929600"), "utf-8"),
        (CLEAN.replace("2024-03-25", "Reviewed in India on 25 March 2024").replace("2024-04-01", "45383"), "utf-8"),
        (CLEAN.replace("4.5", "4.5 out of 5 stars").replace("Rich, and", "<b>Rich</b>&#44; and"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, encoding):
    pd.testing.assert_frame_equal(read_reviews(save(text, "other.csv", encoding)), read_reviews(save(CLEAN)))


def test_json_lines_and_a_dataframe_read_like_the_csv():
    expected = read_reviews(save(CLEAN))
    frame = pd.read_csv(
        "reviews.csv", dtype={"product": str}, na_values=[""], keep_default_na=False, parse_dates=["date"]
    )
    frame.to_json("reviews.jsonl", orient="records", lines=True, date_format="iso")
    pd.testing.assert_frame_equal(read_reviews(frame), expected)
    pd.testing.assert_frame_equal(read_reviews("reviews.jsonl"), expected)


def test_options_override_the_recognised_columns():
    rows = read_reviews(
        save("text,says,maker,id\nno,yes,Acme,1\n"), text_column="says", brand_column="Maker", id_column=""
    )
    assert (rows["text"][0], rows["brand"][0]) == ("yes", "Acme")
    assert rows["id"][0] != "1"
    with pytest.raises(TypeError, match="txt_column"):
        read_reviews("reviews.csv", txt_column="says")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("text\n", "has no reviews"),
        ("a,b\n1,2\n", "no text column; its columns are a, b.*--text-column"),
        ("text,body\nx,y\n", "could be 'text' or 'body'.*--text-column"),
        ("text,text\nx,y\n", "could be"),
        ("text,date\nx,01/02/2024\n", "01/02/2024.*--day-first"),
        ("text,date\nx,13/02/2024\ny,02/13/2024\n", "--day-first"),
        ("text,sku,brand\nx,1,Acme\ny,1,Bolt\n", "brands 'Acme' and 'Bolt'"),
    ],
)
def test_unusable_input_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_reviews(save(text))


def test_the_user_settles_doubtful_dates():
    name = save("text,date\nx,01/02/2024\n")
    assert read_reviews(name, day_first=True)["date"][0] == pd.Timestamp("2024-02-01")
    assert read_reviews(name, day_first=False)["date"][0] == pd.Timestamp("2024-01-02")


def test_broken_rows_are_skipped_and_named_by_line():
    lines = ["id,text,rating", '1,"two\nlines",5', "2,too,many,cells", '3,"unclosed,4', "4,kept,3", '5,"also kept",2']
    reading = ingest.read([save("\n".join([*lines, "6", "7,,1", "8,vague,lots"]))])
    assert [review.id for review in reading.reviews] == ["1", "4", "5", "8"]
    assert reading.skipped == 4
    assert reading.not_understood == 1
    assert reading.problems == [
        "reviews.csv: 1 row skipped (more cells than the header): line 4",
        "reviews.csv: 1 row skipped (a quotation mark is out of place): line 5",
        "reviews.csv: 1 row skipped (fewer cells than the header): line 8",
        "reviews.csv: 1 row skipped (no text): line 9",
        "reviews.csv: 1 row kept without the rating, which is not understood: line 10",
    ]


def test_quotation_marks_in_an_unquoted_file_cost_no_row():
    texts = ['"Best ever', "fine", 'a 12"', '"Great" value', "plain"]
    rows = read_reviews(save("text\tstars\n" + "".join(f"{text}\t5\n" for text in texts), "r.tsv"))
    assert rows["text"].tolist() == texts


@pytest.mark.parametrize(("text", "encoding"), [("Отличный товар", "cp1251"), ("Ок", "cp1251"), ("it’s ok", "cp1252")])
def test_the_encoding_is_found_wherever_the_first_sign_of_it_stands(text, encoding):
    rows = read_reviews(save("text,stars\n" + "plain words,5\n" * 30_000 + f"{text},4\n", encoding=encoding))
    assert rows["text"].iloc[-1] == text


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_stray_bytes_spoil_only_themselves_and_are_named(mark):
    Path("r.csv").write_bytes(mark + "text\nCafé\nХорошо\n".encode() + b"bad \xff\x92 bytes\n")
    reading = ingest.read(["r.csv"])
    assert [review.text for review in reading.reviews] == ["Café", "Хорошо", "bad \ufffd\ufffd bytes"]
    assert reading.problems == ["r.csv: 1 row kept with a character that is not understood: line 4"]


def test_the_order_of_day_and_month_holds_for_the_whole_column():
    rows = read_reviews(save("text,date\n" + "a,01/02/2024\n" * 5000 + "b,25/02/2024\n"))
    assert rows["date"][0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    ("column", "values", "scale"),
    [
        ("rating", [3], 5),
        ("rating", [1, 2, 3, 4], 5),
        ("stars", [1, 2, 3] * 20, 5),
        ("rating", [1, 2, 3] * 20, None),
        ("rating", [1, 2, 3, 4] * 20, None),
        ("rating", [*range(1, 7)] * 10, 6),
        ("rating", [*range(1, 8)] * 10, 7),
        ("rating", [2, 7], None),
        ("rating", [*range(7)] * 10, None),
        ("rating", [*range(1, 10)] * 10, None),
        ("rating", [*range(11)] * 10, 10),
        ("rating", [*range(1, 21)], 20),
        ("rating", [4, 12, 13], None),
        ("rating", [20, 80], 100),
        ("Rating (1-7)", [2, 3], 7),
        ("NPS", [0, 4], 10),
    ],
)
def test_rating_scale_is_inferred_or_rejected_as_ambiguous(column, values, scale):
    frame = pd.DataFrame({"text": "Fine", column: values})
    if scale is None:
        with pytest.raises(InputError, match="--rating-scale"):
            read_reviews(frame, rating_column=column)
    else:
        expected = [round(5 * value / scale, 4) for value in values]
        assert read_reviews(frame, rating_column=column)["rating"].tolist() == expected


def test_files_with_the_same_columns_share_a_scale():
    low, high = save("text,rating\na,2\nb,4\n", "low.csv"), save("text,rating\nc,10\n", "high.csv")
    assert read_reviews(low, high)["rating"].tolist() == [1, 2, 5]


def test_a_slip_does_not_change_the_scale_and_the_user_can_state_it():
    name = save("text,stars\n" + "a,4\n" * 30 + "b,7\nc,55\nd,0\n")
    assert read_reviews(name)["rating"].fillna(-1).tolist() == [4] * 30 + [-1] * 3
    assert read_reviews(name, rating_scale=10)["rating"].fillna(-1).tolist() == [2] * 30 + [3.5, -1, 0]


@pytest.mark.parametrize("broken", ['{"text": ', "[1]", "7"])
def test_a_broken_json_line_is_skipped_wherever_it_stands(broken):
    reading = ingest.read([save(f'{broken}\n{{"text": "a\u2028b \\ud83d"}}\n\n{broken}\n', "r.jsonl")])
    assert [review.text for review in reading.reviews] == ["a\u2028b \ufffd"]
    assert reading.problems[0] == "r.jsonl: 2 rows skipped (not a JSON object): lines 1, 4"


def test_a_partial_date_is_not_completed_by_guessing():
    reviews = ingest.read([save("text,date\na,March 2024\nb,3 days ago\nc,2 May 2020\n")]).reviews
    assert [review.date for review in reviews] == [None, None, datetime.date(2020, 5, 2)]


def test_identity_ignores_the_file_name_order_and_counters_but_keeps_twins_apart():
    first = read_reviews(save("text,helpful\nGreat!,1\nBad,0\nGreat!,0\n"))
    second = read_reviews(save("helpful,text\n9,Bad\n9,Great!\n9,Great!\n", "later.csv"))
    assert first["id"].is_unique
    assert set(first["id"]) == set(second["id"])


def test_a_content_id_never_changes_since_stored_graphs_rely_on_it():
    assert read_reviews(save(CLEAN))["id"].tolist() == ["2538fa51e7fff81f683f-1", "525cc05f13da0dbebccc-1"]


def test_products_are_joined_on_the_column_that_holds_the_keys():
    products = save("id,ProductShortName,Brand,rating\n1,Buds 2,Acme,4.1\n2,Other,Bolt,3\n", "products.csv")
    reading = ingest.read([save("Product,text\nbuds 2,Fine\nUnlisted,Meh\n")], products)
    assert [(r.product, r.brand, r.rating) for r in reading.reviews] == [
        ("Buds 2", "Acme", None),
        ("Unlisted", None, None),
    ]
    assert reading.problems == ["reviews.csv: 1 row kept, though the products table lacks the product: line 3"]


def test_a_products_table_keeps_two_brands_namesakes_apart():
    products = save("brand,name\nAcme,Vanilla\nBolt,Vanilla\n", "products.csv")
    rows = read_reviews(save("brand,product,text\nacme,Vanilla,a\nBOLT,Vanilla,b\n"), products=products)
    assert rows["brand"].tolist() == ["Acme", "Bolt"]
    with pytest.raises(InputError, match="several brands"):
        read_reviews(save("product,text\nVanilla,a\n"), products=products)


def test_the_brand_can_be_the_products_first_word():
    rows = read_reviews(save("product,text\nAcme Buds 2,a\nACME Go,b\n"), brand_from_product=True)
    assert rows["brand"].tolist() == ["Acme", "Acme"]


def test_the_join_can_be_named_and_a_failed_one_is_refused():
    reviews, products = save("ref,sku,text\n9,x,Fine\n"), save("code,name\n9,Kettle\n", "products.csv")
    assert read_reviews(reviews, products=products, product_key="ref=code")["product"][0] == "Kettle"
    with pytest.raises(InputError, match="--product-key"):
        read_reviews(reviews, products=products)


def test_brands_merge_across_case_and_their_namesake_products_stay_apart():
    rows = read_reviews(save("brand,product,text\nNOKIA,One,a\nNokia,one,b\nNokia,One,c\nAcme,One,d\nBolt,,e\n"))
    assert rows["brand"].tolist() == ["Nokia", "Nokia", "Nokia", "Acme", "Bolt"]
    assert rows["product"].tolist() == ["One", "One", "One", "One", "Bolt"]
    assert rows["product_id"].nunique() == 3


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Tasty. [This review was collected as part of a promotion.]", "Tasty."),
        ("Icy.\nHi Sam, thanks for writing! Please contact us at home.\nThe Acme team", "Icy."),
        ("Icy.\nWe're sorry to hear of your trouble! We love our fans.", "Icy."),
        ("Tasty. (This review was collected as part of a promotion.)", "Tasty."),
        ("Icy.\nResponse from the owner: we love our fans.", "Icy."),
        ("Жмёт.\nЗдравствуйте! Спасибо за отзыв.", "Жмёт."),
        ("✅ Trip Verified | Cramped.&lt;br&gt;Late.", "Cramped.\nLate."),
        ("Noisy.\nWe are angry: they promised to call us and to contact us at home.", None),
        ("Broke.\nThe app only says please contact our customer support.\nThe battery is awful too.", None),
        ("Squeaks.\nTheir whole answer was feel free to contact us again.\nThe paint peels.", None),
        ("Rattles.\nThanks for your feedback, they wrote, and then did nothing.\nThe remote is useless.", None),
        ("Frayed.\nOn the box: if you contact our team you get a spare.\nThe plug gets hot.", None),
        ("Leaks.\nPlease contact us at once, the floor is wet.", None),
        ("Leaked.\nThank you for reaching out, the replacement works.", None),
        ("Late.\nSeller response: none, and I wrote twice.", None),
        ('Late.\n"We are sorry, please contact our team at help@example.com" is no help.', None),
        ("Icy.\nThanks for your feedback! We will send more.\nThe lid broke too.", "Icy.\nThe lid broke too."),
        ("Icy.\nSeller response:\nA refund is on its way.\nBest regards,\nAnna", "Icy."),
        ("Tasty.\nThanks for making this flavor!", None),
        ("Tasty.\nWe are hooked, and our kids are too.", None),
        ("  Two  spaces &not <3 <script>x</script> a <b and c> d\r\n", None),
    ],
)
def test_only_the_customers_words_are_kept_with_their_spacing(text, own):
    assert ingest.clean(text)[0] == (own or text)


def test_given_text_is_untouched_and_bad_labels_cost_their_row(tmp_path):
    good = labelled(("<b>lid</b>", "negative"))
    wrong_span = {"text": "abc", "opinions": [{"aspect": "x", "aspect_span": [0, 1], "sentiment": "positive"}]}
    wrong_sentiment = {"text": "abc", "opinions": [{"aspect": "a", "sentiment": "happy"}]}
    reading = ingest.read([write_lines(tmp_path / "r.jsonl", [good, wrong_span, wrong_sentiment])], given=True)
    assert [review.text for review in reading.reviews] == ["The <b>lid</b> is bad. "]
    assert [problem[-6:] for problem in reading.problems] == ["line 2", "line 3"]


def test_a_review_keeps_its_id_however_its_accents_and_spaces_are_written():
    ways = ["The café’s lid", "The cafe\u0301's\u00a0lid "]
    assert len({read_reviews(save(f"text\n{text}\n"))["id"][0] for text in ways}) == 1
