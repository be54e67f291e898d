// Which methods work on several tasks: each task has this many papers with a better outcome
WITH 'technique' AS kind, 2 AS least
MATCH (method:Method {method_kind: kind}) WHERE NOT method.broad
CALL (method, least) {
  MATCH (method)<-[:USES]-(m)<-[:REPORTS]-(p) WHERE m.outcome = 'better'
  WITH DISTINCT p
  UNWIND p.tasks AS task
  WITH task, count(*) AS papers WHERE papers >= least
  // The task hierarchy also lists some methods, such as Data Augmentation.
  WITH task, papers WHERE NOT toLower(task) IN method.aliases AND NOT EXISTS { (:Method {name: task}) }
  WITH task, papers ORDER BY papers DESC, task
  RETURN count(*) AS tasks, collect(task + ' (' + toString(papers) + ')')[..5] AS examples
}
WITH method, tasks, examples WHERE tasks > 1
RETURN method.name AS method, tasks, examples
ORDER BY tasks DESC, method LIMIT 25
