-- The last revision at which each paper changed or left. Projections catch up from it.
CREATE TABLE changes (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    paper_id TEXT NOT NULL UNIQUE,
    stamp INTEGER NOT NULL DEFAULT (random())
);

CREATE TRIGGER paper_added AFTER INSERT ON papers
BEGIN
    DELETE FROM changes WHERE paper_id = new.id;
    INSERT INTO changes (paper_id) VALUES (new.id);
END;

CREATE TRIGGER paper_updated AFTER UPDATE ON papers
BEGIN
    DELETE FROM changes WHERE paper_id = new.id;
    INSERT INTO changes (paper_id) VALUES (new.id);
END;

CREATE TRIGGER paper_removed AFTER DELETE ON papers
BEGIN
    DELETE FROM changes WHERE paper_id = old.id;
    INSERT INTO changes (paper_id) VALUES (old.id);
END;
