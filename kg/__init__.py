"""Internal: records, the store, the task hierarchy, metrics and Neo4j."""
