// Draw the kinds of a method
WITH 'Parameter-Efficient Tuning' AS name
MATCH (top:Method {name: name})
WITH DISTINCT top
MATCH (top)<-[:KIND_OF*0..]-(parent:Method)
WITH DISTINCT parent
MATCH path = (parent)<-[:KIND_OF]-(:Method)
RETURN path
