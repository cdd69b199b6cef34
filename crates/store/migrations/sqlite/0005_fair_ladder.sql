ALTER TABLE ratings ADD COLUMN board TEXT NOT NULL DEFAULT 'idle';
ALTER TABLE ratings ADD COLUMN wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN draws INTEGER NOT NULL DEFAULT 0;
DROP INDEX settled_leaderboard;
UPDATE ratings SET
    board = CASE WHEN updated < (SELECT max(updated) FROM ratings) - 2592000000 THEN 'idle'
        WHEN settled_until IS NULL THEN 'provisional' ELSE 'established' END,
    (wins, draws) = (
        SELECT count(*) FILTER (WHERE score = 1), count(*) FILTER (WHERE score = 0.5)
        FROM history h WHERE h.player = ratings.player AND h.ruleset = ratings.ruleset
    );
-- With `listed` among its columns, counting needs no look at the table.
CREATE INDEX boards ON ratings (ruleset, bot, board, rating, player, listed) WHERE listed;
CREATE INDEX ratings_by_age ON ratings (board, updated);
CREATE INDEX established_until ON ratings (settled_until) WHERE board = 'established';

CREATE TABLE rating_counts (
    ruleset TEXT NOT NULL,
    bot INTEGER NOT NULL,
    board TEXT NOT NULL,
    point INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (ruleset, bot, board, point)
) STRICT, WITHOUT ROWID;
-- This build of SQLite has no floor().
INSERT INTO rating_counts
    SELECT ruleset, bot, board, CAST(rating AS INTEGER) - (rating < CAST(rating AS INTEGER)), count(*)
    FROM ratings WHERE listed GROUP BY 1, 2, 3, 4;

CREATE TABLE rating_count_changes (
    id INTEGER PRIMARY KEY,
    ruleset TEXT NOT NULL,
    bot INTEGER NOT NULL,
    board TEXT NOT NULL,
    point INTEGER NOT NULL,
    players INTEGER NOT NULL
) STRICT;
CREATE TRIGGER count_new_rating AFTER INSERT ON ratings BEGIN
    INSERT INTO rating_count_changes (ruleset, bot, board, point, players)
        SELECT NEW.ruleset, NEW.bot, NEW.board, CAST(NEW.rating AS INTEGER) - (NEW.rating < CAST(NEW.rating AS INTEGER)), 1 WHERE NEW.listed;
END;
CREATE TRIGGER count_changed_rating AFTER UPDATE ON ratings BEGIN
    INSERT INTO rating_count_changes (ruleset, bot, board, point, players)
        SELECT OLD.ruleset, OLD.bot, OLD.board, CAST(OLD.rating AS INTEGER) - (OLD.rating < CAST(OLD.rating AS INTEGER)), -1 WHERE OLD.listed;
    INSERT INTO rating_count_changes (ruleset, bot, board, point, players)
        SELECT NEW.ruleset, NEW.bot, NEW.board, CAST(NEW.rating AS INTEGER) - (NEW.rating < CAST(NEW.rating AS INTEGER)), 1 WHERE NEW.listed;
END;
CREATE TRIGGER count_deleted_rating AFTER DELETE ON ratings BEGIN
    INSERT INTO rating_count_changes (ruleset, bot, board, point, players)
        SELECT OLD.ruleset, OLD.bot, OLD.board, CAST(OLD.rating AS INTEGER) - (OLD.rating < CAST(OLD.rating AS INTEGER)), -1 WHERE OLD.listed;
END;

CREATE TABLE seasons (
    id INTEGER PRIMARY KEY,
    starts INTEGER NOT NULL,
    ends INTEGER NOT NULL,
    active_since INTEGER NOT NULL,
    frozen INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE INDEX unfrozen_seasons ON seasons (ends) WHERE NOT frozen;

CREATE TABLE season_standings (
    season INTEGER NOT NULL,
    player BLOB NOT NULL,
    ruleset TEXT NOT NULL,
    bot INTEGER NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    mark INTEGER,
    PRIMARY KEY (player, season, ruleset)
) STRICT, WITHOUT ROWID;
CREATE INDEX season_boards ON season_standings (season, ruleset, bot, rating, player);

ALTER TABLE history ADD COLUMN unfought INTEGER;
ALTER TABLE history ADD COLUMN same_address INTEGER;
ALTER TABLE history ADD COLUMN against_new INTEGER;
ALTER TABLE history ADD COLUMN refunded INTEGER;
CREATE INDEX rated_meetings ON history (player, opponent, ended) WHERE rating IS NOT NULL;

CREATE TABLE refunds (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    created INTEGER NOT NULL,
    ruleset TEXT NOT NULL,
    match_id BLOB NOT NULL,
    points REAL NOT NULL,
    rating REAL NOT NULL,
    seen INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, created, ruleset)
) STRICT, WITHOUT ROWID;
ALTER TABLE player_states ADD COLUMN newest_notice INTEGER;

ALTER TABLE participants ADD COLUMN left_at INTEGER;
ALTER TABLE participants ADD COLUMN heard_at INTEGER;
ALTER TABLE aborts ADD COLUMN spared INTEGER NOT NULL DEFAULT FALSE;

ALTER TABLE players ADD COLUMN registered INTEGER;
UPDATE players SET registered = created WHERE password IS NOT NULL;
ALTER TABLE entries ADD COLUMN old_account INTEGER NOT NULL DEFAULT FALSE;
UPDATE entries SET old_account = TRUE WHERE contest LIKE 'daily:%' AND result IS NOT 'lost'
    AND (SELECT date(registered / 1000, 'unixepoch') FROM players WHERE id = player) < substr(contest, 7);
CREATE INDEX fastest_wins_of_accounts ON entries (contest, shots, ended, player) WHERE result = 'won' AND old_account;

CREATE TABLE skeletons (
    skeleton BLOB NOT NULL,
    player BLOB NOT NULL,
    held_until INTEGER,
    PRIMARY KEY (skeleton, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX held_skeletons ON skeletons (held_until) WHERE held_until IS NOT NULL;
CREATE TABLE accounts_without_skeletons (
    player BLOB PRIMARY KEY REFERENCES players ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
INSERT INTO accounts_without_skeletons SELECT id FROM players WHERE password IS NOT NULL;

ALTER TABLE reports RENAME TO old_reports;
CREATE TABLE reports (
    player BLOB NOT NULL,
    reporter BLOB NOT NULL,
    reason TEXT NOT NULL,
    match_id BLOB NOT NULL,
    created INTEGER NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    name_key TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (player, reporter, reason, match_id)
) STRICT, WITHOUT ROWID;
INSERT INTO reports SELECT r.*, p.name, p.name_key FROM old_reports r JOIN players p ON p.id = r.player;
DROP TABLE old_reports;
CREATE INDEX reports_by_age ON reports (created);

CREATE TABLE secrets (
    name TEXT PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT, WITHOUT ROWID;
UPDATE player_states SET origin = NULL WHERE origin IS NOT NULL;
UPDATE aborts SET origin = NULL WHERE origin IS NOT NULL;
UPDATE entries SET origin = NULL WHERE origin IS NOT NULL;
CREATE INDEX entries_with_origin ON entries (contest) WHERE origin IS NOT NULL;
