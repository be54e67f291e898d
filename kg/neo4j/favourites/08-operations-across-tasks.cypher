// Widely useful operations: those that several papers found to help, on the most tasks
WITH ['approach', 'approaches', 'framework', 'method', 'methods', 'technique', 'techniques'] AS filler
// Acronyms are left out, since unrelated papers coin the same ones.
MATCH (o:Operation) WHERE NOT o.name =~ '.*[A-Z]{2}.*'
WITH o, [word IN split(toLower(o.name), ' ') WHERE NOT word IN filler] AS wording
MATCH (o)<-[:OPERATION]-(m:Mechanism {outcome: 'better'})<-[:REPORTS]-(p:Paper)
WITH wording, collect(DISTINCT p) AS found WHERE size(found) > 1 AND wording <> []
CALL (found) {
  UNWIND found AS p
  UNWIND p.tasks AS task
  WITH task, count(*) AS papers WHERE NOT EXISTS { (:Method {name: task}) }
  WITH task ORDER BY papers DESC, task
  RETURN collect(task) AS tasks
}
RETURN reduce(text = head(wording), word IN tail(wording) | text + ' ' + word) AS operation,
       size(found) AS papers, size(tasks) AS tasks, tasks[..3] AS examples
ORDER BY tasks DESC, papers DESC, operation LIMIT 25
