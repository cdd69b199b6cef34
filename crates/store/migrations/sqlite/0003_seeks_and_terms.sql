CREATE TABLE player_states (
    player BLOB PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    version INTEGER NOT NULL DEFAULT 0,
    last_match BLOB,
    last_opponent BLOB,
    computer_battles INTEGER NOT NULL DEFAULT 0,
    origin INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO player_states SELECT player, version, last_match, last_opponent, computer_battles, origin FROM activities;

CREATE TABLE seeks (
    id BLOB PRIMARY KEY,
    kind TEXT NOT NULL,
    player BLOB NOT NULL REFERENCES player_states ON DELETE CASCADE,
    opponent BLOB,
    is_activity INTEGER NOT NULL,
    created INTEGER NOT NULL,
    expires INTEGER,
    ruleset TEXT,
    rated INTEGER,
    suspect INTEGER,
    code TEXT,
    rules TEXT,
    first_seat INTEGER,
    rematch_of BLOB,
    seat INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX seeks_of_player ON seeks (player);
CREATE INDEX seeks_against_player ON seeks (opponent) WHERE opponent IS NOT NULL;
CREATE INDEX seeks_by_expiry ON seeks (expires) WHERE expires IS NOT NULL;
CREATE INDEX tickets_by_age ON seeks (created) WHERE kind = 'ticket';
CREATE UNIQUE INDEX one_seek_is_the_activity ON seeks (player) WHERE is_activity;
CREATE UNIQUE INDEX one_room_a_code ON seeks (code) WHERE code IS NOT NULL;
CREATE UNIQUE INDEX one_offer_a_match ON seeks (rematch_of) WHERE rematch_of IS NOT NULL;

CREATE TABLE participants (
    player BLOB NOT NULL REFERENCES player_states ON DELETE CASCADE,
    match_id BLOB NOT NULL,
    is_activity INTEGER NOT NULL,
    PRIMARY KEY (player, match_id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX one_match_is_the_activity ON participants (player) WHERE is_activity;

INSERT INTO participants (player, match_id, is_activity)
    SELECT player, match_id, TRUE FROM activities WHERE match_id IS NOT NULL;
INSERT INTO seeks (id, kind, player, is_activity, created, ruleset, rated, suspect)
    SELECT player, 'ticket', player, TRUE, since, queue, rated, suspect FROM activities WHERE queue IS NOT NULL;
INSERT INTO seeks (id, kind, player, is_activity, created, expires, code, rules, first_seat)
    SELECT player, 'room', player, TRUE, since, since + 86400000, code, rules, first_seat
    FROM activities WHERE code IS NOT NULL;
INSERT INTO seeks (id, kind, player, opponent, is_activity, created, expires, rematch_of, seat)
    SELECT match_id, 'rematch', CASE seat WHEN 0 THEN player0 ELSE player1 END,
        CASE seat WHEN 0 THEN player1 ELSE player0 END, FALSE, expires - 120000, expires, match_id, seat
    FROM offers WHERE player0 IN (SELECT id FROM players) AND player1 IN (SELECT id FROM players);
DROP TABLE offers;
DROP TABLE activities;

DROP INDEX unranked_by_age;
ALTER TABLE matches ADD COLUMN rated INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE matches ADD COLUMN permanent INTEGER NOT NULL DEFAULT FALSE;
UPDATE matches SET rated = TRUE, permanent = TRUE WHERE mode = 'ranked';
CREATE INDEX expiring_matches ON matches (ended) WHERE NOT permanent AND ended IS NOT NULL;
ALTER TABLE history ADD COLUMN public INTEGER NOT NULL DEFAULT FALSE;
UPDATE history SET public = TRUE WHERE ruleset IS NOT NULL;
CREATE INDEX public_history ON history (player, ended, match_id) WHERE public;

CREATE INDEX unsettled_entries ON entries (match_id) WHERE result IS NULL;

CREATE TABLE declined_matches (
    node BLOB NOT NULL REFERENCES nodes ON DELETE CASCADE,
    match_id BLOB NOT NULL,
    PRIMARY KEY (node, match_id)
) STRICT, WITHOUT ROWID;

ALTER TABLE live_matches RENAME COLUMN held_since TO owned_since;
ALTER TABLE tokens RENAME COLUMN used TO last_used;
ALTER TABLE aborts RENAME COLUMN time TO ended;
