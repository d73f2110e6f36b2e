-- The SHA-256 of the key with which a link's maker may delete it.
CREATE TABLE link_keys (
  link TEXT PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
  hash TEXT NOT NULL
);
