// What beat a method on a dataset, newest first
WITH 'BERT' AS baseline, 'SQuAD' AS dataset
MATCH (rival:Method {name: baseline}), (d:Dataset {name: dataset})
WITH DISTINCT rival, d
MATCH (d)<-[:ON_DATASET]-(m:Mechanism {outcome: 'better'})-[:COMPARED_WITH]->(rival)
WITH DISTINCT m
MATCH (p:Paper)-[:REPORTS]->(m)-[:OPERATION]->(o:Operation)
RETURN o.name AS operation, m.effect AS effect, m.amount AS amount, m.baseline AS baseline,
       m.dataset AS dataset, m.evidence AS evidence, p.title AS title, p.year AS year, p.url AS url
ORDER BY coalesce(year, 0) DESC, m.confidence DESC, m.id
