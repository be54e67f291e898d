"""One paper, once: papers are a function of the set of records, so the order of imports doesn't matter."""
