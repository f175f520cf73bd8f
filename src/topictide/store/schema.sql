-- The posts, the record and the analyst's work. The view's tables are in view.sql.
-- Times and slots are microseconds since 1970 in UTC. Lists and kept fields are JSON.

-- JSON by key: settings, created_by, input (options to remember), kept_fields (their types),
-- pending (posts await modelling), complete_until, to_erase (keys of posts), erased (their number),
-- unswept (the file must be written anew), dimensions (of
-- the user's vectors), unembedded (a migration left posts without theirs), tracker_stands (how far `tracker` has got), input_files
-- (digests of their places), settled, rebuilt_from, rescued_from, and where `watch` stopped reading and
-- printing: cursors and announced
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Input

CREATE TABLE posts (
    post INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    time INTEGER NOT NULL,
    text TEXT NOT NULL,
    title TEXT,
    author TEXT,
    hashtags TEXT,
    links TEXT,
    images TEXT,
    repost_of TEXT,
    platform TEXT NOT NULL,
    fields TEXT,
    source TEXT NOT NULL,
    row INTEGER NOT NULL,
    late INTEGER NOT NULL,
    private INTEGER, -- 1 if it was read only because of --include-private
    vector BLOB -- 8 bytes of a digest of the text and model, or zeros if given; then an int8 a dimension
);
CREATE UNIQUE INDEX posts_identity ON posts (id, platform, iif(platform = '', time, 0));
CREATE INDEX posts_order ON posts (late, time);

CREATE TABLE skipped (
    source TEXT NOT NULL,
    row INTEGER NOT NULL,
    reason TEXT NOT NULL,
    copy INTEGER NOT NULL, -- one line can hold several records
    PRIMARY KEY (source, row, reason, copy)
) WITHOUT ROWID;

-- Digests of the posts and authors that were erased, so that no later input brings them back
CREATE TABLE erased (digest INTEGER PRIMARY KEY, until INTEGER NOT NULL);

-- Of the stored posts to which today's readers would give other ids. Only a migration adds any
CREATE TABLE fingerprints (digest INTEGER PRIMARY KEY);

-- The other ids by which a platform may announce that a post is deleted
CREATE TABLE aliases (alias TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;

-- Results

CREATE TABLE slots (
    slot INTEGER PRIMARY KEY,
    slot_end INTEGER NOT NULL,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    partial INTEGER NOT NULL,
    model INTEGER -- the version of the model behind this slot
);

-- Each window's dendrogram of topics: a SciPy linkage matrix of float64
CREATE TABLE linkages (slot INTEGER PRIMARY KEY, linkage BLOB NOT NULL);

CREATE TABLE assignments (
    post INTEGER PRIMARY KEY REFERENCES posts,
    slot INTEGER NOT NULL,
    status TEXT NOT NULL,
    topic INTEGER,
    theme INTEGER,
    chain INTEGER,
    score REAL,
    sentiment TEXT,
    predicted_tags TEXT,
    strand INTEGER,
    late_strand INTEGER, -- a late post is filed with this and its chain, but counts in neither
    -- By settling: its own chain if that is part of its story, else the story, or 0 for none
    settled INTEGER,
    fit REAL -- in place of `score`, where that is another chain
);

-- The slots with late posts, counted with those
CREATE TABLE late_slots (
    slot INTEGER PRIMARY KEY,
    slot_end INTEGER NOT NULL,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    late INTEGER NOT NULL
);

CREATE TABLE topics (
    slot INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    theme INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    window_share REAL NOT NULL,
    keywords TEXT NOT NULL,
    counts TEXT NOT NULL, -- the tokens behind each keyword
    sentiment TEXT,
    chain INTEGER,
    PRIMARY KEY (slot, topic)
) WITHOUT ROWID;

CREATE TABLE themes (
    slot INTEGER NOT NULL,
    theme INTEGER NOT NULL,
    chain INTEGER,
    keywords TEXT NOT NULL,
    PRIMARY KEY (slot, theme)
) WITHOUT ROWID;

CREATE TABLE timeline (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    event TEXT NOT NULL,
    rank INTEGER NOT NULL,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    authors INTEGER NOT NULL,
    share REAL NOT NULL,
    keywords TEXT NOT NULL,
    headline TEXT NOT NULL,
    example_id TEXT NOT NULL,
    typical_ids TEXT NOT NULL,
    link TEXT,
    image TEXT,
    negative REAL,
    neutral REAL,
    positive REAL,
    PRIMARY KEY (slot, chain)
) WITHOUT ROWID;

CREATE TABLE terms (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    term TEXT NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (slot, chain, term)
) WITHOUT ROWID;

CREATE TABLE strand_timeline (
    slot INTEGER NOT NULL,
    strand INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    event TEXT NOT NULL,
    posts INTEGER NOT NULL,
    texts INTEGER NOT NULL,
    authors INTEGER NOT NULL,
    -- A strand that is the whole of its chain in this slot has nulls here, and the chain's words.
    keywords TEXT,
    headline TEXT,
    example_id TEXT,
    PRIMARY KEY (slot, strand)
) WITHOUT ROWID;

CREATE TABLE splits (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    split_from INTEGER NOT NULL,
    PRIMARY KEY (slot, chain)
) WITHOUT ROWID;

CREATE TABLE merges (
    slot INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    merged_into INTEGER NOT NULL,
    PRIMARY KEY (slot, chain)
) WITHOUT ROWID;

CREATE TABLE boilerplate (
    slot INTEGER NOT NULL,
    segment TEXT NOT NULL, -- left out of the model, as it was written
    posts INTEGER NOT NULL,
    PRIMARY KEY (slot, segment)
) WITHOUT ROWID;

CREATE TABLE bic (
    chains INTEGER PRIMARY KEY,
    log_likelihood REAL NOT NULL,
    parameters INTEGER NOT NULL,
    bic REAL NOT NULL,
    chosen INTEGER NOT NULL
);

-- Linked pages, read only when the user asks

CREATE TABLE previews (link TEXT PRIMARY KEY, title TEXT, image TEXT, error TEXT) WITHOUT ROWID;

-- Summaries, made only when the user asks. The latest is last

CREATE TABLE summaries (
    subject TEXT NOT NULL,
    slot INTEGER NOT NULL,
    slot_end INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    event TEXT NOT NULL,
    posts INTEGER NOT NULL,
    text TEXT NOT NULL,
    post_ids TEXT NOT NULL,
    method TEXT NOT NULL,
    model TEXT,
    focus TEXT NOT NULL,
    without TEXT NOT NULL,
    digest TEXT NOT NULL -- of all that the text was made from
);

-- Labels by a language model, made only when the user asks

CREATE TABLE written_labels (
    story INTEGER PRIMARY KEY, -- or subject
    label TEXT NOT NULL,
    model TEXT NOT NULL,
    posts TEXT NOT NULL -- the keys of those that it was shown
);

-- The analyst's work. It changes stories, and none of the results above

CREATE TABLE edits (edit INTEGER PRIMARY KEY, arguments TEXT NOT NULL); -- those in force

-- The posts of each defined story, as far as they have been looked through
CREATE TABLE matches (edit INTEGER PRIMARY KEY, until_post INTEGER NOT NULL, keys TEXT NOT NULL);

CREATE TABLE draws (
    draw INTEGER PRIMARY KEY,
    design TEXT NOT NULL, -- the story, and the posts of a coding sheet with their strata
    estimate TEXT -- from the sheet that was last read back
);

CREATE TABLE codes ( -- those given in the app
    draw INTEGER NOT NULL,
    coder TEXT NOT NULL,
    place INTEGER NOT NULL, -- in the draw
    fits INTEGER, -- null if the coder couldn't tell
    PRIMARY KEY (draw, coder, place)
) WITHOUT ROWID;

-- Settling: the story that has most of each other chain's posts, and what places new posts

CREATE TABLE homes (chain INTEGER PRIMARY KEY, story INTEGER NOT NULL);

CREATE TABLE profiles (name TEXT PRIMARY KEY, array BLOB NOT NULL);

-- Subjects: what gives a text its shares, and those of each post. Meta's `subjects` has their ids

CREATE TABLE subject_model (name TEXT PRIMARY KEY, array BLOB NOT NULL);

CREATE TABLE shares (
    post INTEGER NOT NULL,
    subject INTEGER NOT NULL,
    share REAL NOT NULL,
    is_main INTEGER NOT NULL,
    start INTEGER NOT NULL, -- of its best passage on the subject, in characters of title and text
    size INTEGER NOT NULL,
    fit REAL NOT NULL,
    PRIMARY KEY (post, subject)
) WITHOUT ROWID;

-- The tracker, as it stood after some closed slot. The stored slots give the rest

CREATE TABLE tracker (name TEXT PRIMARY KEY, array BLOB NOT NULL); -- in NumPy's .npy format
