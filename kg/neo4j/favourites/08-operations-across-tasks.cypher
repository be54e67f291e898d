// Widely useful operations: those that several papers found to help, on the most tasks
MATCH (o:Operation)
WITH o, COUNT { (o)<-[:OPERATION]-() } AS claims ORDER BY claims DESC, o.name LIMIT 100
MATCH (o)<-[:OPERATION]-(m:Mechanism {outcome: 'better'})
MATCH (p:Paper)-[:REPORTS]->(m)-[:FOR_TASK]->(t:Task)
WITH o, count(DISTINCT p) AS papers, collect(DISTINCT t.name) AS tasks WHERE papers > 1
RETURN o.name AS operation, papers, size(tasks) AS tasks, tasks[..3] AS examples
ORDER BY tasks DESC, papers DESC, operation LIMIT 25
