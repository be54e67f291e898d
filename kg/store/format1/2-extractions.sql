-- What the models said, untouched. The next two tables are derived from it.
CREATE TABLE extractions (
    paper_id TEXT PRIMARY KEY REFERENCES papers (id) ON DELETE CASCADE,
    text_hash TEXT NOT NULL,
    models TEXT NOT NULL,
    claims TEXT NOT NULL, -- JSON array
    tasks TEXT NOT NULL -- JSON array
);

CREATE TABLE mechanisms (
    id TEXT PRIMARY KEY,
    paper_id TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE,
    operation TEXT NOT NULL,
    operation_start INTEGER NOT NULL,
    effect TEXT NOT NULL,
    effect_start INTEGER NOT NULL,
    direction TEXT NOT NULL CHECK (direction IN ('positive', 'negative', 'other')),
    confidence REAL NOT NULL,
    metric TEXT NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('better', 'worse', 'unknown')),
    trigger_word TEXT,
    trigger_start INTEGER,
    amount TEXT,
    amount_start INTEGER,
    baseline TEXT,
    baseline_start INTEGER,
    dataset TEXT,
    dataset_start INTEGER
);
CREATE INDEX mechanisms_by_paper ON mechanisms (paper_id);
CREATE INDEX mechanisms_by_metric ON mechanisms (metric);

CREATE TABLE paper_tasks (
    paper_id TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE,
    task TEXT NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (paper_id, task)
) WITHOUT ROWID;
CREATE INDEX papers_by_task ON paper_tasks (task);

-- Offsets into an old text must never be shown against a new one.
CREATE TRIGGER text_changed AFTER UPDATE OF text_hash ON papers WHEN new.text_hash <> old.text_hash
BEGIN
    DELETE FROM extractions WHERE paper_id = new.id;
    DELETE FROM mechanisms WHERE paper_id = new.id;
    DELETE FROM paper_tasks WHERE paper_id = new.id;
END;
