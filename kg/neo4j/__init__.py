"""The store's projection in Neo4j. All Cypher lives in this package.

The driver is slow to import, so `schema`, `elements`, `settings`, `records`, `kit` and `answer_query` do
without it.
"""
