// Draw a task's top metrics, and what moves them
WITH 'Machine Translation' AS task, ['performance', 'quality'] AS vague
MATCH (t:Task) WHERE toLower(t.name) = toLower(task)
WITH DISTINCT t, vague
MATCH (t)<-[:FOR_TASK]-(m)-[:EFFECT]->(e) WHERE NOT e.name IN vague
WITH t, e, collect(m) AS claims ORDER BY size(claims) DESC, e.name LIMIT 5
CALL (claims) { UNWIND claims AS m RETURN m ORDER BY m.confidence DESC, m.id LIMIT 5 }
MATCH (m)-[:OPERATION]->(o)
WITH DISTINCT t, e, o, m.id AS id
MATCH path = (o)-[:POSITIVE|NEGATIVE|OTHER {mechanism: id}]->(e)<-[:EVALUATED_BY]-(t)
RETURN path
