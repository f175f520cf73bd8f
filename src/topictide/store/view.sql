-- The view: what a reader sees. It is derived from the record, the posts and the edits.
--
-- Here a `chain` is a part of a story: a chain with the posts that settling and edits leave or give
-- it, or a story that an edit has made. A subject is stored as a story of the posts that it is the
-- main one of. Statements are parted by empty lines.

-- What has been written since the last refresh. A row of nulls is an edit or a merge, and one with
-- only a post has new shares.
CREATE TABLE stale (post INTEGER, slot INTEGER, chain INTEGER, strand INTEGER);

CREATE TRIGGER assignment_added AFTER INSERT ON assignments
BEGIN INSERT INTO stale VALUES (new.post, new.slot, coalesce(new.chain, 0), new.strand); END;

CREATE TRIGGER assignment_removed AFTER DELETE ON assignments
BEGIN
    INSERT INTO stale VALUES (old.post, old.slot, coalesce(old.settled, old.chain, 0), old.strand);
END;

CREATE TRIGGER assignment_settled AFTER UPDATE OF settled, fit ON assignments
WHEN coalesce(old.settled, old.chain, 0) != new.settled OR old.fit IS NOT new.fit
BEGIN
    INSERT INTO stale VALUES
        (old.post, old.slot, coalesce(old.settled, old.chain, 0), old.strand),
        (new.post, new.slot, new.settled, new.strand);
END;

CREATE TRIGGER run_settled AFTER INSERT ON profiles
BEGIN INSERT INTO stale (slot) SELECT min(slot) FROM slots; END;

CREATE TRIGGER share_added AFTER INSERT ON shares WHEN new.is_main
BEGIN INSERT INTO stale (post) VALUES (new.post); END;

CREATE TRIGGER share_removed AFTER DELETE ON shares WHEN old.is_main
BEGIN INSERT INTO stale (post) VALUES (old.post); END;

CREATE TRIGGER subjects_fitted AFTER INSERT ON subject_model
BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE TRIGGER merge_added AFTER INSERT ON merges BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE TRIGGER edit_added AFTER INSERT ON edits BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE TRIGGER edit_removed AFTER DELETE ON edits BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE TRIGGER label_written AFTER INSERT ON written_labels
BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE TRIGGER label_removed AFTER DELETE ON written_labels
BEGIN INSERT INTO stale (post) VALUES (NULL); END;

CREATE INDEX assignments_by_strand ON assignments (strand, slot, score) WHERE strand IS NOT NULL;

CREATE INDEX timeline_by_chain ON timeline (chain, slot, rank, posts, texts, authors);

CREATE INDEX strand_timeline_by_strand ON strand_timeline (strand, slot);

-- Membership

CREATE TABLE members (
    chain INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    post INTEGER NOT NULL, -- it is in one found story at most, and in any number of defined ones
    strand INTEGER,
    score REAL,
    is_quotable INTEGER NOT NULL, -- it is not withheld, or this story is hidden itself
    PRIMARY KEY (chain, slot, post)
) WITHOUT ROWID;

CREATE INDEX members_by_post ON members (post);

-- Hidden and excluded posts. They give no words to any story or strand that is shown.
CREATE TABLE withheld (post INTEGER PRIMARY KEY, is_excluded INTEGER NOT NULL);

CREATE TABLE withheld_strands (strand INTEGER PRIMARY KEY); -- those with no other post

-- The shares that a split has given to a new subject
CREATE TABLE moved_shares (
    post INTEGER NOT NULL,
    subject INTEGER NOT NULL,
    part INTEGER NOT NULL,
    PRIMARY KEY (post, subject)
) WITHOUT ROWID;

CREATE VIEW part_shares AS
SELECT post, slot, coalesce(part, subject) AS chain, share, is_main, start, size, shares.fit
FROM shares CROSS JOIN assignments USING (post) LEFT JOIN moved_shares USING (post, subject)
WHERE post NOT IN (SELECT post FROM withheld WHERE is_excluded);

CREATE TABLE slot_shares (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    share REAL NOT NULL, -- the sum over the slot's posts
    PRIMARY KEY (slot, chain)
) WITHOUT ROWID;

CREATE TABLE typical_passages (
    story INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    post INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (story, rank)
) WITHOUT ROWID;

-- The rows of the record that edits or late posts have changed

CREATE TABLE overridden (
    chain INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    has_new_words INTEGER NOT NULL,
    PRIMARY KEY (chain, slot)
) WITHOUT ROWID;

CREATE TABLE new_rows (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    event TEXT,
    rank INTEGER,
    posts INTEGER,
    texts INTEGER,
    authors INTEGER,
    share REAL,
    keywords TEXT,
    headline TEXT,
    example_id TEXT,
    typical_ids TEXT,
    link TEXT,
    image TEXT,
    negative REAL,
    neutral REAL,
    positive REAL,
    PRIMARY KEY (chain, slot)
) WITHOUT ROWID;

CREATE TABLE new_terms (
    chain INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    term TEXT NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (chain, slot, term)
) WITHOUT ROWID;

CREATE TABLE new_strand_words (
    strand INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    keywords TEXT,
    headline TEXT,
    example_id TEXT,
    PRIMARY KEY (strand, slot)
) WITHOUT ROWID;

CREATE VIEW part_rows AS
SELECT * FROM timeline AS own
WHERE NOT EXISTS (SELECT 1 FROM overridden WHERE (chain, slot) = (own.chain, own.slot))
UNION ALL SELECT * FROM new_rows;

-- Chains are chosen in the small table. The + keeps terms from being looked up one by one.
CREATE VIEW part_terms AS
SELECT slot, chain, +term AS term, weight, texts
FROM timeline AS own CROSS JOIN terms USING (slot, chain) WHERE NOT EXISTS (
    SELECT 1 FROM overridden WHERE (chain, slot) = (own.chain, own.slot) AND has_new_words)
UNION ALL SELECT slot, chain, +term, weight, texts
FROM new_rows CROSS JOIN new_terms USING (chain, slot);

CREATE VIEW strand_rows AS
SELECT slot, strand, chain, own.event, own.posts, own.texts, own.authors,
    (
        SELECT nullif(coalesce(settled, chain), 0) AS part FROM assignments
        WHERE (strand, slot) = (own.strand, own.slot) GROUP BY 1 ORDER BY count(*) DESC, 1
    ) AS part,
    coalesce(new.keywords, own.keywords, whole.keywords) AS keywords,
    coalesce(new.headline, own.headline, whole.headline) AS headline,
    nullif(coalesce(new.example_id, own.example_id, whole.example_id), '') AS example_id
FROM strand_timeline AS own LEFT JOIN timeline AS whole USING (slot, chain)
LEFT JOIN new_strand_words AS new USING (slot, strand);

-- Stories and strands

CREATE TABLE story_slots (
    story INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    authors INTEGER NOT NULL, -- of one of its chains
    rank INTEGER NOT NULL, -- the best of its chains', which decides between equals
    event TEXT NOT NULL,
    mark TEXT NOT NULL,
    worth REAL NOT NULL, -- as news in this slot
    voices REAL NOT NULL,
    past REAL, -- the voices that its earlier slots made usual
    may_rise INTEGER NOT NULL,
    PRIMARY KEY (story, slot)
) WITHOUT ROWID;

CREATE INDEX story_slots_by_slot ON story_slots (slot);

CREATE INDEX story_slots_that_may_rise ON story_slots (story, slot, voices, past) WHERE may_rise;

CREATE TABLE stories (
    story INTEGER PRIMARY KEY,
    posts INTEGER NOT NULL,
    authors INTEGER NOT NULL,
    first_slot INTEGER NOT NULL,
    last_slot INTEGER NOT NULL,
    slots INTEGER NOT NULL,
    peak_slot INTEGER NOT NULL,
    peak_posts INTEGER NOT NULL,
    voices REAL NOT NULL,
    worth REAL NOT NULL, -- as news in the whole run, which gives its rank
    bursts INTEGER NOT NULL,
    kind TEXT NOT NULL,
    label TEXT,
    name TEXT NOT NULL, -- what its posts call it, which may be another's name too
    family TEXT NOT NULL, -- shared by the stories whose labels could clash
    extras TEXT NOT NULL,
    stems TEXT NOT NULL,
    spellings TEXT, -- JSON: how its posts write those of its keywords that they write otherwise
    keywords TEXT,
    headline TEXT NOT NULL
);

CREATE INDEX stories_by_family ON stories (family);

CREATE TABLE strands (
    strand INTEGER PRIMARY KEY,
    chain INTEGER, -- the part with most of its posts in its latest slot
    story INTEGER,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    first_slot INTEGER NOT NULL,
    last_slot INTEGER NOT NULL,
    slots INTEGER NOT NULL,
    peak_slot INTEGER NOT NULL,
    peak_posts INTEGER NOT NULL,
    label TEXT,
    name TEXT, -- one that is the whole of its story goes by that one's instead
    extras TEXT,
    keywords TEXT,
    headline TEXT NOT NULL
);

CREATE INDEX strands_by_story ON strands (story);

-- The search index, of every post up to the key in meta's `indexed`

CREATE TABLE words (
    number INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    plain TEXT NOT NULL,
    key TEXT NOT NULL, -- its stem
    parts TEXT -- of a compound: their stems, each between spaces
);

CREATE INDEX words_by_parts ON words (parts) WHERE parts IS NOT NULL;

CREATE INDEX words_by_plain ON words (plain);

CREATE INDEX words_by_key ON words (key);

-- A post is indexed as the numbers of its words, so that a search can say which spellings it found.
CREATE VIRTUAL TABLE post_words USING fts5 (numbers, content = '', columnsize = 0, tokenize = ascii);

CREATE VIRTUAL TABLE word_uses USING fts5vocab (post_words, instance);

CREATE TABLE authors (author TEXT PRIMARY KEY, posts INTEGER NOT NULL) WITHOUT ROWID;
