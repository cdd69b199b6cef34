-- One row a player, and that player's lock. Its version rises whenever their activity changes.
ALTER TABLE activities RENAME TO player_states;
ALTER INDEX activities_pkey RENAME TO player_states_pkey;

-- A wish for a match.
CREATE TABLE seeks (
    id uuid PRIMARY KEY,
    -- ticket, room or rematch.
    kind text NOT NULL,
    player uuid NOT NULL REFERENCES player_states ON DELETE CASCADE,
    -- Set if only this player may take it up.
    opponent uuid,
    is_activity boolean NOT NULL,
    created timestamptz NOT NULL,
    expires timestamptz,
    -- A ticket's.
    ruleset text,
    rated boolean,
    suspect boolean,
    -- A room's.
    code text,
    rules text,
    first_seat bigint,
    -- A rematch offer's: the match, and the player's seat in it.
    rematch_of uuid,
    seat bigint
);
CREATE INDEX seeks_of_player ON seeks (player);
CREATE INDEX seeks_against_player ON seeks (opponent) WHERE opponent IS NOT NULL;
CREATE INDEX seeks_by_expiry ON seeks (expires) WHERE expires IS NOT NULL;
CREATE INDEX tickets_by_age ON seeks (created) WHERE kind = 'ticket';
CREATE UNIQUE INDEX one_seek_is_the_activity ON seeks (player) WHERE is_activity;
CREATE UNIQUE INDEX one_room_a_code ON seeks (code) WHERE code IS NOT NULL;
CREATE UNIQUE INDEX one_offer_a_match ON seeks (rematch_of) WHERE rematch_of IS NOT NULL;

-- A player's live matches. The end of one replaces its row here with a row of history.
CREATE TABLE participants (
    player uuid NOT NULL REFERENCES player_states ON DELETE CASCADE,
    match_id uuid NOT NULL,
    is_activity boolean NOT NULL,
    PRIMARY KEY (player, match_id)
);
CREATE UNIQUE INDEX one_match_is_the_activity ON participants (player) WHERE is_activity;

INSERT INTO participants (player, match_id, is_activity)
    SELECT player, match_id, TRUE FROM player_states WHERE match_id IS NOT NULL;
INSERT INTO seeks (id, kind, player, is_activity, created, ruleset, rated, suspect)
    SELECT player, 'ticket', player, TRUE, since, queue, rated, suspect FROM player_states WHERE queue IS NOT NULL;
INSERT INTO seeks (id, kind, player, is_activity, created, expires, code, rules, first_seat)
    SELECT player, 'room', player, TRUE, since, since + interval '24 hours', code, rules, first_seat
    FROM player_states WHERE code IS NOT NULL;
INSERT INTO seeks (id, kind, player, opponent, is_activity, created, expires, rematch_of, seat)
    SELECT match_id, 'rematch', CASE seat WHEN 0 THEN player0 ELSE player1 END,
        CASE seat WHEN 0 THEN player1 ELSE player0 END, FALSE, expires - interval '2 minutes', expires, match_id, seat
    FROM offers WHERE player0 IN (SELECT id FROM players) AND player1 IN (SELECT id FROM players);
DROP TABLE offers;
ALTER TABLE player_states DROP COLUMN match_id, DROP COLUMN code, DROP COLUMN queue, DROP COLUMN since,
    DROP COLUMN rules, DROP COLUMN first_seat, DROP COLUMN rated, DROP COLUMN suspect;

-- Those of a match's terms that queries select by. All of them are in its first record.
DROP INDEX unranked_by_age;
ALTER TABLE matches ADD COLUMN rated boolean NOT NULL DEFAULT FALSE, ADD COLUMN permanent boolean NOT NULL DEFAULT FALSE;
UPDATE matches SET rated = TRUE, permanent = TRUE WHERE mode = 'ranked';
CREATE INDEX expiring_matches ON matches (ended) WHERE NOT permanent AND ended IS NOT NULL;
ALTER TABLE history ADD COLUMN public boolean NOT NULL DEFAULT FALSE;
UPDATE history SET public = TRUE WHERE ruleset IS NOT NULL;
CREATE INDEX public_history ON history (player, ended, match_id) WHERE public;

CREATE INDEX unsettled_entries ON entries (match_id) WHERE result IS NULL;

-- Live matches that a node has let go because it can't read them, and so won't adopt again.
CREATE TABLE declined_matches (
    node uuid NOT NULL REFERENCES nodes ON DELETE CASCADE,
    match_id uuid NOT NULL,
    PRIMARY KEY (node, match_id)
);

-- An older server that has not yet noticed the loss of its lease needs these names for the rest of its writes:
-- to take a match, to accept or issue a token, and to sweep.
ALTER TABLE live_matches RENAME COLUMN held_since TO owned_since;
ALTER TABLE tokens RENAME COLUMN used TO last_used;
ALTER TABLE aborts RENAME COLUMN time TO ended;
