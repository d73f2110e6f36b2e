-- Every body is compressed with zstd.

-- The text of a step or a source, under its SHA-256.
CREATE TABLE texts (
  hash TEXT PRIMARY KEY,
  body BYTEA NOT NULL
);

CREATE TABLE links (
  id TEXT PRIMARY KEY,
  created BIGINT NOT NULL,
  body BYTEA NOT NULL
);

-- Which link needs which text. Step -1 is the request's source.
CREATE TABLE link_texts (
  link TEXT NOT NULL REFERENCES links (id) ON DELETE CASCADE,
  step BIGINT NOT NULL,
  hash TEXT NOT NULL REFERENCES texts (hash),
  PRIMARY KEY (link, step)
);

CREATE INDEX link_texts_by_hash ON link_texts (hash);
