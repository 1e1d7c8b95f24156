"""The `given` extractor: the input's own `opinions`."""

from collections.abc import Iterable, Iterator

from aspectgraph.extract.protocol import Extractor
from aspectgraph.records import Outcome, Review, Unscored


class GivenExtractor(Extractor):
    """Passes on the labels that the reviews were read with. A record that `extract` left unscored stays so."""

    name = "given"
    version = "1"
    languages = None

    def extract(self, reviews: Iterable[Review]) -> Iterator[Outcome]:
        return (Unscored("marked so in the input") if r.opinions is None else r.opinions for r in reviews)
