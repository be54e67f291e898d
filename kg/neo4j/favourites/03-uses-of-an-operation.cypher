// What an operation was used for
WITH 'distillation' AS words
MATCH (o:Operation) WHERE toLower(o.name) CONTAINS toLower(words)
WITH DISTINCT o
MATCH (o)<-[:OPERATION]-(m)<-[:REPORTS]-(p), (t)<-[:FOR_TASK]-(m)-[:EFFECT]->(e)
RETURN t.name AS task, e.name AS metric, m.outcome AS outcome, count(DISTINCT p) AS papers,
       collect(DISTINCT o.name)[..3] AS examples
ORDER BY papers DESC, task, metric, outcome LIMIT 25
