-- established, provisional or idle. A result sets it, and the server's upkeep follows the passing of time.
ALTER TABLE ratings ADD COLUMN board text NOT NULL DEFAULT 'idle',
    ADD COLUMN wins bigint NOT NULL DEFAULT 0, ADD COLUMN draws bigint NOT NULL DEFAULT 0;
DROP INDEX settled_leaderboard;
UPDATE ratings r SET
    board = CASE WHEN updated < (SELECT max(updated) FROM ratings) - interval '30 days' THEN 'idle'
        WHEN settled_until IS NULL THEN 'provisional' ELSE 'established' END,
    (wins, draws) = (
        SELECT count(*) FILTER (WHERE score = 1), count(*) FILTER (WHERE score = 0.5)
        FROM history h WHERE h.player = r.player AND h.ruleset = r.ruleset
    );
CREATE INDEX boards ON ratings (ruleset, bot, board, rating, player) WHERE listed;
CREATE INDEX ratings_by_age ON ratings (board, updated);
CREATE INDEX established_until ON ratings (settled_until) WHERE board = 'established';

-- How many listed ratings lie in each whole point, so that a rank is a short sum.
CREATE TABLE rating_counts (
    ruleset text NOT NULL,
    bot boolean NOT NULL,
    board text NOT NULL,
    point bigint NOT NULL,
    players bigint NOT NULL,
    PRIMARY KEY (ruleset, bot, board, point)
);
INSERT INTO rating_counts
    SELECT ruleset, bot, board, floor(rating), count(*) FROM ratings WHERE listed GROUP BY 1, 2, 3, 4;

-- What upkeep has yet to add to those. Results only insert, so they never wait for each other here.
CREATE TABLE rating_count_changes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ruleset text NOT NULL,
    bot boolean NOT NULL,
    board text NOT NULL,
    point bigint NOT NULL,
    players bigint NOT NULL
);
CREATE FUNCTION count_rating() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rating_count_changes (ruleset, bot, board, point, players)
        SELECT OLD.ruleset, OLD.bot, OLD.board, floor(OLD.rating), -1 WHERE OLD.listed
        UNION ALL SELECT NEW.ruleset, NEW.bot, NEW.board, floor(NEW.rating), 1 WHERE NEW.listed;
    RETURN NULL;
END $$;
CREATE TRIGGER count_rating AFTER INSERT OR UPDATE OR DELETE ON ratings FOR EACH ROW EXECUTE FUNCTION count_rating();

CREATE TABLE seasons (
    id bigint PRIMARY KEY,
    starts timestamptz NOT NULL,
    ends timestamptz NOT NULL,
    -- Its boards list those who have played since then.
    active_since timestamptz NOT NULL,
    frozen boolean NOT NULL DEFAULT FALSE
);
CREATE INDEX unfrozen_seasons ON seasons (ends) WHERE NOT frozen;

-- The established boards as a season ended. No foreign key: a deleted player keeps their place.
CREATE TABLE season_standings (
    season bigint NOT NULL,
    player uuid NOT NULL,
    ruleset text NOT NULL,
    bot boolean NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    games bigint NOT NULL,
    updated timestamptz NOT NULL,
    -- The rank, in the top ten.
    mark bigint,
    PRIMARY KEY (player, season, ruleset)
);
CREATE INDEX season_boards ON season_standings (season, ruleset, bot, rating, player);

-- What a rated match says of boosting. All are NULL for the matches from before these columns.
ALTER TABLE history ADD COLUMN unfought boolean, ADD COLUMN same_address boolean, ADD COLUMN against_new boolean,
    ADD COLUMN refunded boolean;
CREATE INDEX rated_meetings ON history (player, opponent, ended) WHERE rating IS NOT NULL;

CREATE TABLE refunds (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    created timestamptz NOT NULL,
    ruleset text NOT NULL,
    -- The last of the matches refunded.
    match_id uuid NOT NULL,
    points double precision NOT NULL,
    -- With those points.
    rating double precision NOT NULL,
    seen boolean NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, created, ruleset)
);
-- The time of the player's newest notice, until they have seen it.
ALTER TABLE player_states ADD COLUMN newest_notice timestamptz;

-- Before a queue's battle starts: when a socket of the player's last closed, and the latest that a closed one was heard.
ALTER TABLE participants ADD COLUMN left_at timestamptz, ADD COLUMN heard_at timestamptz;
-- It brings no cooldown, since the player's link may have died.
ALTER TABLE aborts ADD COLUMN spared boolean NOT NULL DEFAULT FALSE;

-- When the player became an account.
ALTER TABLE players ADD COLUMN registered timestamptz;
UPDATE players SET registered = created WHERE password IS NOT NULL;
-- Of a Daily Challenge: the player had an account before its day.
ALTER TABLE entries ADD COLUMN old_account boolean NOT NULL DEFAULT FALSE;
UPDATE entries e SET old_account = TRUE FROM players p
    WHERE p.id = e.player AND e.contest LIKE 'daily:%' AND e.result IS DISTINCT FROM 'lost'
    AND p.registered AT TIME ZONE 'UTC' < to_date(substr(e.contest, 7), 'YYYY-MM-DD');
CREATE INDEX fastest_wins_of_accounts ON entries (contest, shots, ended, player) WHERE result = 'won' AND old_account;

-- What accounts' names look like, in UTF-8. Names from before this table may share one.
CREATE TABLE skeletons (
    skeleton bytea NOT NULL,
    player uuid NOT NULL,
    -- Set once the player is deleted.
    held_until timestamptz,
    PRIMARY KEY (skeleton, player)
);
CREATE INDEX held_skeletons ON skeletons (held_until) WHERE held_until IS NOT NULL;
-- Only the server can work a skeleton out.
CREATE TABLE accounts_without_skeletons (
    player uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE
);
INSERT INTO accounts_without_skeletons SELECT id FROM players WHERE password IS NOT NULL;

-- A report outlives its player, whose last name it keeps.
ALTER TABLE reports DROP CONSTRAINT reports_player_fkey,
    ADD COLUMN name text NOT NULL DEFAULT '', ADD COLUMN name_key text NOT NULL DEFAULT '';
UPDATE reports r SET name = p.name, name_key = p.name_key FROM players p WHERE p.id = r.player;

CREATE TABLE secrets (
    name text PRIMARY KEY,
    secret bytea NOT NULL
);
-- These hashes had no key, so each gave its address away.
UPDATE player_states SET origin = NULL WHERE origin IS NOT NULL;
UPDATE aborts SET origin = NULL WHERE origin IS NOT NULL;
UPDATE entries SET origin = NULL WHERE origin IS NOT NULL;
CREATE INDEX entries_with_origin ON entries (contest) WHERE origin IS NOT NULL;
