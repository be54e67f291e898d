// An operation's trend by year
WITH 'contrastive' AS words
MATCH (o:Operation) WHERE toLower(o.name) CONTAINS toLower(words)
MATCH (o)<-[:OPERATION]-(:Mechanism)<-[:REPORTS]-(p:Paper)
RETURN p.year AS year, count(DISTINCT p) AS papers, collect(DISTINCT o.name)[..3] AS examples
ORDER BY year
