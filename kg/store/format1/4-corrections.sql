-- The user's log, apart from what the models said. Ids are never reused, so an old undo can't hit a new row.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE ON UPDATE CASCADE,
    made_at TEXT NOT NULL,
    change TEXT NOT NULL -- JSON object
);
CREATE INDEX corrections_by_paper ON corrections (paper_id);
