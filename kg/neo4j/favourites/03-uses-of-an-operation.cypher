// What an operation was used for: its tasks, and how many papers report each outcome
WITH 'distillation' AS words
WITH words, '(?isu).*\\b\\Q' + words + '\\E.*' AS pattern
CALL (words, pattern) {
  MATCH (o:Operation) WHERE o.name =~ pattern MATCH (o)<-[:OPERATION]-(m) RETURN m
  UNION
  MATCH (method:Method)
  WHERE method.name =~ pattern OR any(alias IN method.aliases WHERE toLower(alias) = toLower(words))
  MATCH (method)<-[:USES]-(m) RETURN m
}
MATCH (p)-[:REPORTS]->(m)-[:FOR_TASK]->(t), (o)<-[:OPERATION]-(m)-[:EFFECT]->(e)
// The task hierarchy also lists some methods, such as Knowledge Distillation.
WHERE NOT EXISTS { (:Method {name: t.name}) }
  AND NOT EXISTS { (m)-[:USES]->(used) WHERE toLower(t.name) IN used.aliases }
RETURN t.name AS task, count(DISTINCT p) AS papers,
       count(DISTINCT CASE m.outcome WHEN 'better' THEN p END) AS better,
       count(DISTINCT CASE m.outcome WHEN 'preserved' THEN p END) AS preserved,
       count(DISTINCT CASE m.outcome WHEN 'worse' THEN p END) AS worse,
       collect(DISTINCT e.name)[..5] AS metrics, collect(DISTINCT o.name)[..3] AS examples
ORDER BY papers DESC, task LIMIT 25
