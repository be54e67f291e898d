-- Every revision's random stamp. `changes` keeps only each paper's last, which is too little to tell
-- this store's past from that of a restored copy.
CREATE TABLE history (revision INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
INSERT INTO history SELECT revision, stamp FROM changes;

-- Neo4j keeps its own position in this history, which replaces these.
DELETE FROM meta WHERE key = 'neo4j_receipts';

CREATE TRIGGER change_recorded AFTER INSERT ON changes
BEGIN
    INSERT INTO history VALUES (new.revision, new.stamp);
END;
