WHEN 'month' THEN left(toString(r.date), 7)
WHEN 'quarter' THEN toString(r.date.year) + '-Q' + toString(r.date.quarter)
WHEN 'year' THEN toString(r.date.year)
