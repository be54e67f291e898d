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

-- What each source said of a paper. A row of `papers` is the merge of its records.
CREATE TABLE records (
    number INTEGER PRIMARY KEY,
    handle TEXT NOT NULL, -- shared with its earlier states: as a rule, the id that its source gave it
    digest TEXT NOT NULL, -- of content
    origin TEXT NOT NULL, -- a service's name or a file's path
    content TEXT NOT NULL, -- JSON object
    withdrawn TEXT, -- the reason, if the paper was retracted or removed
    collections TEXT NOT NULL, -- JSON array
    paper_id TEXT REFERENCES papers (id) ON DELETE CASCADE ON UPDATE CASCADE -- null with no abstract yet
);
CREATE INDEX records_by_handle ON records (handle, digest);
CREATE INDEX records_by_paper ON records (paper_id);

-- Records that share a key (a hash of a DOI, of a title and author...) are merged or told apart together.
CREATE TABLE record_keys (
    key INTEGER NOT NULL,
    record INTEGER NOT NULL REFERENCES records (number) ON DELETE CASCADE,
    PRIMARY KEY (key, record)
) WITHOUT ROWID;
CREATE INDEX keys_by_record ON record_keys (record);

CREATE TABLE paper_collections (
    paper_id TEXT NOT NULL REFERENCES papers (id) ON DELETE CASCADE ON UPDATE CASCADE,
    collection TEXT NOT NULL,
    PRIMARY KEY (paper_id, collection)
) WITHOUT ROWID;
CREATE INDEX papers_by_collection ON paper_collections (collection);
