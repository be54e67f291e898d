// What an operation was used for
WITH 'distillation' AS words
MATCH (o:Operation) WHERE toLower(o.name) CONTAINS toLower(words)
MATCH (o)<-[:OPERATION]-(m:Mechanism)<-[:REPORTS]-(p:Paper)
MATCH (t:Task)<-[:FOR_TASK]-(m)-[:EFFECT]->(e:Effect)
RETURN t.name AS task, e.name AS metric, m.outcome AS outcome, count(DISTINCT p) AS papers,
       collect(DISTINCT o.name)[..3] AS examples
ORDER BY papers DESC, task, metric, outcome LIMIT 25
