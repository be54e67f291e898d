-- Users name a paper by any of these.
CREATE INDEX papers_by_acl_id ON papers (acl_id COLLATE NOCASE) WHERE acl_id IS NOT NULL;
CREATE INDEX papers_by_doi ON papers (doi COLLATE NOCASE) WHERE doi IS NOT NULL;
CREATE INDEX papers_by_arxiv_id ON papers (arxiv_id COLLATE NOCASE) WHERE arxiv_id IS NOT NULL;
CREATE INDEX papers_by_citation_key ON papers (citation_key) WHERE citation_key IS NOT NULL;
