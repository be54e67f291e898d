CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

INSERT INTO meta VALUES ('store_id', lower(hex(randomblob(16))));

CREATE TABLE papers (
    id TEXT PRIMARY KEY,
    abstract TEXT NOT NULL,
    title TEXT NOT NULL,
    year INTEGER,
    url TEXT,
    authors TEXT NOT NULL, -- JSON array
    venues TEXT NOT NULL, -- JSON array
    published_in TEXT,
    acl_id TEXT,
    doi TEXT,
    arxiv_id TEXT,
    citation_key TEXT,
    source TEXT NOT NULL,
    text_hash TEXT NOT NULL -- of title and abstract
);
