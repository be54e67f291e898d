// Draw a paper's claims: the newest with these words in its title
WITH 'translation' AS words
MATCH (p:Paper) WHERE toLower(p.title) CONTAINS toLower(words) AND EXISTS { (p)-[:REPORTS]->() }
WITH p ORDER BY coalesce(p.year, 0) DESC, p.id LIMIT 1
MATCH path = (p)-[:REPORTS]->(:Mechanism)-[:OPERATION|EFFECT|FOR_TASK|USES|COMPARED_WITH|ON_DATASET]->()
RETURN path
