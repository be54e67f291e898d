// An operation's trend by year, and its share of that year's papers with a claim
WITH 'contrastive' AS words
WITH words, '(?isu).*\\b\\Q' + words + '\\E.*' AS pattern
CALL (words, pattern) {
  MATCH (o:Operation) WHERE o.name =~ pattern MATCH (o)<-[:OPERATION]-(m) RETURN m
  UNION
  MATCH (method:Method)
  WHERE method.name =~ pattern OR any(alias IN method.aliases WHERE toLower(alias) = toLower(words))
  MATCH (method)<-[:USES]-(m) RETURN m
}
MATCH (p:Paper)-[:REPORTS]->(m)-[:OPERATION]->(o)
WITH p.year AS year, count(DISTINCT p) AS papers, collect(DISTINCT o.name)[..3] AS examples
WITH collect({year: year, papers: papers, examples: examples}) AS trend
CALL () { MATCH (p:Paper) WHERE EXISTS { (p)-[:REPORTS]->() } RETURN p.year AS year, count(*) AS total }
UNWIND [each IN trend WHERE coalesce(each.year, 0) = coalesce(year, 0)] AS found
RETURN year, found.papers AS papers, round(100.0 * found.papers / total, 1) AS percent,
       found.examples AS examples
ORDER BY year
