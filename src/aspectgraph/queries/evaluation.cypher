// How well did each extractor do, in all or on each aspect? A wrong sentiment is both a false alarm and a miss.
// @include queries/parts/verdicts
WITH e.key AS run, e.gold AS gold, e.extractor AS extractor, CASE $by WHEN 'aspect' THEN j.name ELSE '' END AS aspect,
     j.verdict AS verdict
WITH run, gold, extractor, aspect,
     sum(CASE verdict WHEN 'correct' THEN 1 ELSE 0 END) AS correct,
     sum(CASE verdict WHEN 'missed' THEN 1 ELSE 0 END) AS misses,
     sum(CASE verdict WHEN 'false alarm' THEN 1 ELSE 0 END) AS false_alarms,
     sum(CASE verdict WHEN 'wrong sentiment' THEN 1 ELSE 0 END) AS wrong_sentiments
WITH run, gold, extractor, aspect, correct, misses, false_alarms, wrong_sentiments,
     correct + misses + wrong_sentiments AS labels, correct + false_alarms + wrong_sentiments AS predicted
RETURN gold, extractor, aspect, labels, correct, misses, false_alarms, wrong_sentiments,
       CASE WHEN predicted > 0 THEN toFloat(correct) / predicted ELSE 0.0 END AS precision,
       CASE WHEN labels > 0 THEN toFloat(correct) / labels ELSE 0.0 END AS recall,
       2.0 * correct / (labels + predicted) AS f1
ORDER BY gold, labels DESC, aspect, f1 DESC, extractor
