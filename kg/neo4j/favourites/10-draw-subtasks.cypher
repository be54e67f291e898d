// Draw a task's subtasks
WITH 'Question Answering' AS task
MATCH (top:Task) WHERE toLower(top.name) = toLower(task)
MATCH (top)<-[:SUBTASK_OF*0..]-(parent:Task)
WITH DISTINCT parent
MATCH path = (parent)<-[:SUBTASK_OF]-(:Task)
RETURN path LIMIT 200
