// Draw what a method outperforms, and what outperforms it
WITH 'BERT' AS name
MATCH (method:Method {name: name})
WITH DISTINCT method
MATCH path = (method)-[:OUTPERFORMS]-(:Method)
RETURN path LIMIT 200
