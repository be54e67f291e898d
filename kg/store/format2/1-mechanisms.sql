-- SQLite can't alter a CHECK constraint. The rows are copied to a new table, so that the store is whole
-- even if the re-derivation that follows, which fills the new columns, is interrupted.
DROP TRIGGER text_changed;
ALTER TABLE mechanisms RENAME TO old_mechanisms;
DELETE FROM meta WHERE key = 'naming_version';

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
    outcome TEXT NOT NULL CHECK (outcome IN ('better', 'preserved', 'worse', 'unknown')),
    trigger_word TEXT,
    trigger_start INTEGER,
    amount TEXT,
    amount_start INTEGER,
    baseline TEXT,
    baseline_start INTEGER,
    dataset TEXT,
    dataset_start INTEGER,
    definition TEXT,
    definition_start INTEGER,
    stated_outcome TEXT,
    methods TEXT NOT NULL, -- this and the next two are JSON arrays of canonical names
    datasets TEXT NOT NULL,
    baselines TEXT NOT NULL
);
INSERT INTO mechanisms SELECT *, NULL, NULL, NULL, '[]', '[]', '[]' FROM old_mechanisms;
DROP TABLE old_mechanisms;
CREATE INDEX mechanisms_by_paper ON mechanisms (paper_id);
CREATE INDEX mechanisms_by_metric ON mechanisms (metric);

-- The paper's search vector, where the models or a shipped reading gave one.
ALTER TABLE extractions ADD COLUMN vector BLOB;

-- Offsets into an old text must never be shown against a new one.
CREATE TRIGGER text_changed AFTER UPDATE OF text_hash ON papers WHEN new.text_hash <> old.text_hash
BEGIN
    DELETE FROM extractions WHERE paper_id = new.id;
    DELETE FROM mechanisms WHERE paper_id = new.id;
    DELETE FROM paper_tasks WHERE paper_id = new.id;
END;
