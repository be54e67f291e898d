// Trade-offs in one paper: an operation makes one metric better and another worse
MATCH (loss:Mechanism {outcome: 'worse'})
WITH loss ORDER BY loss.confidence DESC, loss.id
CALL (loss) {
  MATCH (p)-[:REPORTS]->(loss)-[:OPERATION]->(o)
  MATCH (p)-[:REPORTS]->(gain {outcome: 'better'}) WHERE o IN [(gain)-[:OPERATION]->(its) | its]
  RETURN p, o, gain ORDER BY gain.confidence DESC, gain.id LIMIT 1
}
RETURN o.name AS operation, gain.effect AS better, loss.effect AS worse, loss.evidence AS evidence,
       p.title AS title, p.url AS url
LIMIT 25
