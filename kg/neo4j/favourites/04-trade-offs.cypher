// Trade-offs: one paper's operation makes one metric better and another worse
MATCH (loss:Mechanism {outcome: 'worse'})
WITH loss
MATCH (p:Paper)-[:REPORTS]->(loss)-[:OPERATION]->(o:Operation)
WITH p, o, loss
MATCH (p)-[:REPORTS]->(gain:Mechanism {outcome: 'better'})
WHERE EXISTS { (gain)-[:OPERATION]->(o) }
WITH p, o, gain, loss ORDER BY gain.confidence * loss.confidence DESC, loss.id, gain.id LIMIT 25
RETURN o.name AS operation, gain.effect AS better, loss.effect AS worse, loss.evidence AS evidence,
       p.title AS title, p.url AS url
