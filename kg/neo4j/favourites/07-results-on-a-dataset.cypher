// Results on a dataset, with their amounts, newest first
WITH 'WMT' AS dataset
MATCH (m:Mechanism) WHERE m.dataset =~ '(?isu).*\\b\\Q' + dataset + '\\E.*' AND m.amount IS NOT NULL
MATCH (p:Paper)-[:REPORTS]->(m)
WITH p, m ORDER BY coalesce(p.year, 0) DESC, m.confidence DESC, m.id LIMIT 25
MATCH (m)-[:OPERATION]->(o:Operation)
RETURN o.name AS operation, m.effect AS effect, m.direction AS direction, m.amount AS amount,
       m.baseline AS baseline, m.dataset AS dataset, p.year AS year, p.url AS url
