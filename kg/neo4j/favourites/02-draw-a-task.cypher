// Draw a task: its five commonest metrics, and what moves them
WITH 'Machine Translation' AS task
MATCH (t:Task) WHERE toLower(t.name) = toLower(task)
MATCH (t)<-[:FOR_TASK]-(m:Mechanism)-[:EFFECT]->(e:Effect)
WITH t, e, m ORDER BY m.confidence DESC, m.id
WITH t, e, count(m) AS claims, collect(m)[..5] AS surest ORDER BY claims DESC, e.name LIMIT 5
UNWIND surest AS m
MATCH (m)-[:OPERATION]->(o:Operation)
MATCH path = (o)-[:POSITIVE|NEGATIVE|OTHER {mechanism: m.id}]->(e)<-[:EVALUATED_BY]-(t)
RETURN path
