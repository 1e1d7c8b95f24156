"""The headers of well-known exports, over made-up rows."""

import pandas as pd
import pytest

from aspectgraph import InputError, ingest, read_reviews

ROWS = range(12)
VALUES = {
    "text": [f"The handle of number {n} is too hot" for n in ROWS],
    "title": [f"Heading {n}" for n in ROWS],
    "rating": [1 + n % 5 for n in ROWS],
    "date": [f"2024-03-{n + 1:02}" for n in ROWS],
    "id": [f"R{n}" for n in ROWS],
    "key": [f"P{n % 3}" for n in ROWS],
    "product": [f"Thing {'ABC'[n % 3]}" for n in ROWS],
    "brand": [f"Maker {n % 3 % 2}" for n in ROWS],
    "person": [f"Person {n}" for n in ROWS],
    "average": [4.1 + n % 3 / 10 for n in ROWS],
    "count": [n * 70 for n in ROWS],
    "reply": ["Thank you for writing to us about it"] * len(ROWS),
    "copy": [f"P{n % 3}" for n in ROWS],
}
FIELDS = {"key": "product_id", **{role: role for role in ("text", "title", "rating", "date", "id", "product", "brand")}}


@pytest.mark.parametrize(
    "layout",
    [
        "overall=rating reviewerName=person asin=key reviewText=text summary=title reviewTime=date vote=count",
        "customer_id=person review_id=id product_id=key product_title=product star_rating=rating review_headline=title review_body=text review_date=date",  # noqa: E501
        "rating=rating title=title text=text asin=person parent_asin=key user_id=person timestamp=date",
        "Id=id ProductId=key ProfileName=person Score=rating Time=date Summary=title Text=text",
        "review_id=id user_id=person business_id=key stars=rating useful=count text=text date=date",
        "reviewId=id userName=person content=text score=rating at=date replyContent=reply appId=key",
        "Package_Name=key Review_Submit_Date_and_Time=date Star_Rating=rating Review_Title=title Review_Text=text Developer_Reply_Text=reply",  # noqa: E501
        "id=id attributes.rating=rating attributes.title=title attributes.body=text attributes.createdDate=date",
        "Review_Id=id Review_Created_(UTC)=date Review_Username=person Review_Title=title Review_Content=text Review_Stars=rating Company_Response=reply Webshop_Name=brand",  # noqa: E501
        "id=id consumer.displayName=person dates.publishedDate=date text=text rating=rating reply.message=reply",
        "id=copy name=product address=copy reviews.date=date reviews.rating=rating reviews.text=text reviews.title=title reviews.username=person",  # noqa: E501
        "name=person company=brand REVIEW=text reviews=count",
        "sku=key name=product rating=average stars=rating comment=text",
        "asin=key name=person title=product rating=average body=text",
        "Hotel_Name=product Average_Score=average Reviewer_Score=rating Review_#=count Review=text",
        "product=product score=count What_did_you_think?=text",
        "ID_отзыва=id Артикул_WB=key Бренд=brand Количество_звёзд=rating ТЕКСТ_ОТЗЫВА=text Имя=person Дата=date Ответ=reply",  # noqa: E501
        "Название_товара=product Отзыв=text Оценка_(1-5)=rating Дата_публикации=date Автор=person",
    ],
)
def test_a_known_layout_needs_no_flags(layout):
    columns = dict(pair.split("=") for pair in layout.split())
    found = list(ingest.read([pd.DataFrame({name: VALUES[kind] for name, kind in columns.items()})]).reviews)
    for kind, field in FIELDS.items():
        values = [getattr(review, field) for review in found]
        if kind in columns.values():
            assert [str(value) if kind == "date" else value for value in values] == VALUES[kind]
        elif kind == "id":
            assert not any(review.own_id for review in found)
        elif kind in ("title", "rating", "date", "brand") or (kind == "product" and "brand" not in columns.values()):
            assert not any(values)


@pytest.mark.parametrize(
    ("names", "is_product"),
    [
        (["Harbour Hotel", "The Old Inn"] * 6, True),
        (["Seaview"] * 6 + ["Northgate"] * 6, True),
        (["A Google user"] * 8 + VALUES["person"][:4], False),
        (VALUES["person"][:10] + VALUES["person"][:2], False),
    ],
)
def test_the_values_tell_a_hotels_name_from_a_reviewers(names, is_product):
    rows = read_reviews(pd.DataFrame({"name": names, "text": VALUES["text"]}))
    assert rows["product"].tolist() == names if is_product else rows["product"].isna().all()


def test_a_name_that_could_be_either_stops_the_run():
    frame = pd.DataFrame({"name": ["Aurora", "Vesta"] * 6, "text": VALUES["text"]})
    with pytest.raises(InputError, match="'name' could be the product or the reviewer.*--product-column"):
        read_reviews(frame)
    assert read_reviews(frame, product_column="name")["product"][0] == "Aurora"
    assert read_reviews(frame, product_column="")["product"].isna().all()


def test_two_unknown_columns_of_prose_stop_the_run():
    frame = pd.DataFrame({"rating": VALUES["rating"], "q1": VALUES["text"], "q2": VALUES["text"][::-1]})
    with pytest.raises(InputError, match="'q1' or 'q2'.*--text-column"):
        read_reviews(frame)


@pytest.mark.parametrize("header", [["Positive_Review", "Negative_Review"], ["Достоинства", "Недостатки"]])
def test_pros_and_cons_are_both_read(header):
    frame = pd.DataFrame([["Soft bed", "Loud street"], ["Soft bed", "No Negative"], ["нет", "Cold"]], columns=header)
    assert read_reviews(frame)["text"].tolist() == ["Soft bed\nLoud street", "Soft bed", "Cold"]


def test_yelps_businesses_name_the_products_and_keep_their_average_out():
    reviews = pd.DataFrame({"review_id": ["a", "b"], "business_id": ["x", "y"], "stars": [1, 5], "text": ["No", "Yes"]})
    businesses = pd.DataFrame({"business_id": ["x", "y"], "name": ["Diner", "Diner"], "stars": [3.5, 4.5]})
    rows = read_reviews(reviews, products=businesses)
    assert rows[["product_id", "product", "rating"]].values.tolist() == [["x", "Diner", 1], ["y", "Diner", 5]]
