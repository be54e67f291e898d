// A task's usual metrics, subtasks included
WITH 'Question Answering' AS task
MATCH (top:Task) WHERE toLower(top.name) = toLower(task)
MATCH (top)<-[:SUBTASK_OF*0..]-(sub:Task)
WITH DISTINCT sub
MATCH (sub)<-[:FOR_TASK]-(m:Mechanism)-[:EFFECT]->(e:Effect), (p:Paper)-[:REPORTS]->(m)
RETURN e.name AS metric, count(DISTINCT p) AS papers
ORDER BY papers DESC, metric LIMIT 25
