// Draw what a method outperforms, and what outperforms it
WITH 'BERT' AS name
MATCH path = (:Method {name: name})-[:OUTPERFORMS]-(:Method)
RETURN path LIMIT 200
