"""Questions about the evaluations that `evaluate --db` stored."""

from typing import Any, TypedDict, Unpack

import pandas as pd

from aspectgraph.errors import QueryError, refuse_unknown
from aspectgraph.kg.store import Store, cypher
from aspectgraph.queries.scope import check, first
from aspectgraph.records import MODES
from aspectgraph.topics.aspects import aspect_name

NAMES = "evaluation misses false_alarms wrong_sentiments near_threshold".split()

_COLUMNS = {
    "evaluation": "gold extractor aspect labels correct misses false_alarms wrong_sentiments precision recall f1",
    "mistakes": "gold extractor review aspect opinion gold_sentiment predicted_sentiment text",
    "near_threshold": "gold extractor review verdict similarity gold_aspect gold_opinion predicted_aspect "
    "predicted_opinion",
}


class Chosen(TypedDict, total=False):
    """Which verdicts count. `mode` is "hybrid" by default, and `top` keeps the first so many rows."""

    mode: str
    extractor: str | None
    gold: str | None
    aspect: str | None
    top: int | None


class Verdicts:
    """Each method answers one question as a DataFrame; docs/evaluation.md explains them."""

    _store: Store
    _asked: list[tuple[str, dict[str, Any]]] | None = None  # Kept only by `show_cypher`.

    def evaluation(self, *, by: str = "extractor", **chosen: Unpack[Chosen]) -> pd.DataFrame:
        """Each extractor's precision, recall and F1 on each gold file and, with `by="aspect"`, on each aspect."""
        check("grouping", by, ["extractor", "aspect"])
        rows = self._verdicts("evaluation", chosen, by=by)
        return rows if by == "aspect" else rows.drop(columns="aspect")

    def misses(self, **chosen: Unpack[Chosen]) -> pd.DataFrame:
        """The gold labels that no prediction matches."""
        return self._verdicts("mistakes", chosen, verdict="missed").drop(columns="predicted_sentiment")

    def false_alarms(self, **chosen: Unpack[Chosen]) -> pd.DataFrame:
        """The predictions that no gold label matches."""
        return self._verdicts("mistakes", chosen, verdict="false alarm").drop(columns="gold_sentiment")

    def wrong_sentiments(self, **chosen: Unpack[Chosen]) -> pd.DataFrame:
        """The predictions that match a gold label in all but the sentiment."""
        return self._verdicts("mistakes", chosen, verdict="wrong sentiment")

    def near_threshold(self, *, margin: float = 0.05, **chosen: Unpack[Chosen]) -> pd.DataFrame:
        """The pairs whose similarity is within `margin` of the threshold, on either side."""
        return self._verdicts("near_threshold", chosen, margin=margin)

    def _verdicts(self, name: str, chosen: Chosen, **own: object) -> pd.DataFrame:
        refuse_unknown(chosen, Chosen)
        mode, aspect, top = chosen.get("mode", "hybrid"), chosen.get("aspect"), chosen.get("top")
        check("mode", mode, MODES)
        values = {"extractor": chosen.get("extractor"), "gold": chosen.get("gold")}
        with self._store.session():
            runs = self._store.read("MATCH (e:EvaluationRun) WHERE e.finished RETURN e {.gold, .extractor} AS e", {})
            if not runs:
                raise QueryError(f"{self._store.name} holds no evaluation. Store one with `aspectgraph evaluate --db`.")
            for kind, value in values.items():
                check(kind, value, sorted({run["e"][kind] for run in runs}))
            query, given = cypher(f"queries/{name}"), {**values, **own, "mode": mode}
            given["aspect"] = aspect and (aspect if aspect.startswith("(") else aspect_name(aspect))
            rows = self._store.read(query, given)
        self._note(query, given)
        return first(pd.DataFrame(rows, columns=_COLUMNS[name].split()), top)

    def _note(self, query: str, parameters: dict[str, Any]) -> None:
        if self._asked is not None:
            self._asked.append((query, parameters))
