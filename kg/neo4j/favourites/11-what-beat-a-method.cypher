// What beat a method on a dataset, in any of its versions
WITH 'BERT' AS baseline, 'SQuAD' AS dataset
MATCH (rival:Method {name: baseline})
MATCH (d:Dataset) WHERE d.name STARTS WITH dataset AND NOT substring(d.name, size(dataset), 1) =~ '[A-Za-z]'
WITH DISTINCT rival, d
MATCH (d)<-[:ON_DATASET]-(m:Mechanism {outcome: 'better'})-[:COMPARED_WITH]->(rival)
WITH m, collect(d.name) AS datasets
MATCH (p:Paper)-[:REPORTS]->(m)-[:OPERATION]->(o:Operation)
RETURN o.name AS operation, m.effect AS effect, m.amount AS amount, m.baseline AS baseline, datasets,
       m.evidence AS evidence, p.title AS title, p.year AS year, p.url AS url
ORDER BY coalesce(year, 0) DESC, m.confidence DESC, m.id
