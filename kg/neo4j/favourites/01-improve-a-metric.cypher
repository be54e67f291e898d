// What improves a metric for a task and its subtasks
WITH 'BLEU' AS metric, 'Machine Translation' AS task
MATCH (top:Task) WHERE toLower(top.name) = toLower(task)
MATCH (top)<-[:SUBTASK_OF*0..]-(sub:Task)
WITH DISTINCT metric, sub
MATCH (sub)<-[:FOR_TASK]-(m:Mechanism)-[:EFFECT]->(e:Effect)
WHERE toLower(e.name) = toLower(metric) AND m.outcome = 'better'
WITH DISTINCT m ORDER BY m.confidence DESC, m.id LIMIT 25
MATCH (p:Paper)-[:REPORTS]->(m)-[:OPERATION]->(o:Operation)
RETURN o.name AS operation, m.amount AS amount, m.baseline AS baseline, m.evidence AS evidence,
       p.title AS title, p.year AS year, p.url AS url
