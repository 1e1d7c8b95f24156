// Which labels were missed, which predictions are false alarms, or which have the wrong sentiment?
// @include queries/parts/verdicts
  AND j.verdict = $verdict
RETURN e.gold AS gold, e.extractor AS extractor, g.id AS review,
       coalesce(j.gold_aspect, j.predicted_aspect) AS aspect, coalesce(j.gold_opinion, j.predicted_opinion) AS opinion,
       j.gold_sentiment AS gold_sentiment, j.predicted_sentiment AS predicted_sentiment, g.text AS text
ORDER BY gold, extractor, review, text, aspect, opinion, gold_sentiment, predicted_sentiment
