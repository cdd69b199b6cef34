-- The same tables as in ../postgres, where they are explained. Ids are 16 bytes, and times are Unix milliseconds.

CREATE TABLE players (
    id BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    password TEXT,
    bot INTEGER NOT NULL DEFAULT FALSE,
    banned INTEGER NOT NULL DEFAULT FALSE,
    created INTEGER NOT NULL,
    seen INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX idle_guests ON players (seen) WHERE password IS NULL;

CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    used INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_of_player ON tokens (player);
CREATE INDEX tokens_by_use ON tokens (used);

CREATE TABLE activities (
    player BLOB PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    version INTEGER NOT NULL DEFAULT 0,
    match_id BLOB,
    code TEXT,
    queue TEXT,
    since INTEGER,
    rules TEXT,
    first_seat INTEGER,
    rated INTEGER,
    suspect INTEGER,
    last_match BLOB,
    last_opponent BLOB,
    computer_battles INTEGER NOT NULL DEFAULT 0,
    origin INTEGER
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX rooms ON activities (code) WHERE code IS NOT NULL;
CREATE INDEX rooms_by_age ON activities (since) WHERE code IS NOT NULL;
CREATE INDEX tickets ON activities (since) WHERE queue IS NOT NULL;

CREATE TABLE matches (
    id BLOB PRIMARY KEY,
    mode TEXT NOT NULL,
    player0 BLOB,
    player1 BLOB,
    rematch_of BLOB,
    created INTEGER NOT NULL,
    ended INTEGER,
    last_seq INTEGER,
    head BLOB NOT NULL,
    tail BLOB,
    log BLOB
) STRICT;
CREATE UNIQUE INDEX one_rematch ON matches (rematch_of) WHERE rematch_of IS NOT NULL;
CREATE INDEX unranked_by_age ON matches (ended) WHERE mode <> 'ranked' AND ended IS NOT NULL;

CREATE TABLE live_matches (
    id BLOB PRIMARY KEY,
    owner BLOB NOT NULL,
    fence INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    running INTEGER NOT NULL,
    wake_at INTEGER NOT NULL,
    held_since INTEGER NOT NULL,
    recent BLOB NOT NULL DEFAULT x''
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    match_id BLOB NOT NULL,
    seq INTEGER NOT NULL,
    records BLOB NOT NULL,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE history (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    ended INTEGER NOT NULL,
    match_id BLOB NOT NULL,
    opponent BLOB,
    ruleset TEXT,
    rating REAL,
    score REAL,
    PRIMARY KEY (player, ended, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX ranked_history ON history (player, ended, match_id) WHERE ruleset IS NOT NULL;

CREATE TABLE ratings (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    ruleset TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    settled_until INTEGER,
    bot INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    PRIMARY KEY (player, ruleset)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaderboard ON ratings (ruleset, bot, rating, player) WHERE listed;
CREATE INDEX settled_leaderboard ON ratings (ruleset, bot, rating, player) WHERE listed AND settled_until IS NOT NULL;

CREATE TABLE offers (
    match_id BLOB PRIMARY KEY,
    seat INTEGER NOT NULL,
    player0 BLOB NOT NULL,
    player1 BLOB NOT NULL,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX offers_of_player0 ON offers (player0);
CREATE INDEX offers_of_player1 ON offers (player1);

CREATE TABLE aborts (
    player BLOB NOT NULL,
    match_id BLOB NOT NULL,
    origin INTEGER,
    walked_out INTEGER NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (player, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX aborts_by_origin ON aborts (origin, time);

CREATE TABLE blocks (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    blocked BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, blocked)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocked_by ON blocks (blocked);

CREATE TABLE reports (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    reporter BLOB NOT NULL,
    reason TEXT NOT NULL,
    match_id BLOB NOT NULL,
    created INTEGER NOT NULL,
    PRIMARY KEY (player, reporter, reason, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX reports_by_age ON reports (created);

CREATE TABLE entries (
    contest TEXT NOT NULL,
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    slot BLOB NOT NULL,
    match_id BLOB NOT NULL,
    scores INTEGER NOT NULL,
    origin INTEGER,
    result TEXT,
    shots INTEGER,
    ended INTEGER,
    PRIMARY KEY (contest, player, slot)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_of_player ON entries (player, contest);
CREATE INDEX fastest_wins ON entries (contest, shots, ended, player) WHERE result = 'won';

CREATE TABLE weeks (
    week TEXT PRIMARY KEY,
    twist TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE nodes (
    id BLOB PRIMARY KEY,
    lone INTEGER NOT NULL,
    beat INTEGER NOT NULL,
    troubles INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE revision (
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO revision VALUES (1, 0);
