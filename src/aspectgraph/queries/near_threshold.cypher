// Which pairs only just matched, or only just failed to? The closest calls come first.
// @include queries/parts/verdicts
  AND j.verdict IN ['correct', 'missed'] AND j.similarity < 1 AND abs(j.similarity - e.threshold) <= $margin
WITH e.gold AS gold, e.extractor AS extractor, g.id AS review, j.verdict AS verdict, j.similarity AS similarity,
     abs(j.similarity - e.threshold) AS distance, j.gold_aspect AS gold_aspect, j.gold_opinion AS gold_opinion,
     coalesce(j.predicted_aspect, j.nearest_aspect) AS predicted_aspect,
     coalesce(j.predicted_opinion, j.nearest_opinion) AS predicted_opinion
RETURN gold, extractor, review, verdict, similarity, gold_aspect, gold_opinion, predicted_aspect, predicted_opinion
ORDER BY distance, gold, extractor, review, gold_aspect, gold_opinion, predicted_aspect, predicted_opinion
