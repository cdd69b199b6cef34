CREATE TABLE tournaments (
    id uuid PRIMARY KEY,
    code text NOT NULL UNIQUE,
    name text NOT NULL,
    name_id text,
    format text NOT NULL,
    rules text NOT NULL,
    ruleset text,
    starts timestamptz NOT NULL,
    minutes bigint,
    best_of bigint,
    -- NULL for the server. No foreign key: a tournament outlives its organiser.
    organiser uuid,
    -- Which arena of the schedule it is, so that each is made once.
    schedule_key text UNIQUE,
    listed boolean NOT NULL,
    rated boolean NOT NULL,
    bots boolean NOT NULL,
    state text NOT NULL,
    ended timestamptz,
    -- One rising number for the order of lists.
    list_key bigint NOT NULL,
    -- Its row is the lock on all that follows, and this rises with each change to any of it.
    version bigint NOT NULL DEFAULT 0,
    players bigint NOT NULL DEFAULT 0,
    joins bigint NOT NULL DEFAULT 0,
    games bigint NOT NULL DEFAULT 0
);
CREATE INDEX unended_tournaments ON tournaments (state, starts) WHERE ended IS NULL;
CREATE INDEX listed_tournaments ON tournaments (list_key, id) WHERE listed;
CREATE INDEX tournaments_of_organiser ON tournaments (organiser, list_key, id);
CREATE INDEX expiring_tournaments ON tournaments (ended) WHERE ended IS NOT NULL AND NOT (games > 0 AND (listed OR rated));

CREATE TABLE entrants (
    -- No foreign key: a deleted player keeps their place.
    player uuid NOT NULL,
    tournament uuid NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    -- Counted from 1, in the order of joining.
    number bigint NOT NULL,
    status text NOT NULL,
    -- The tournament has not ended, and they are not out of it.
    is_current boolean NOT NULL,
    points bigint NOT NULL,
    games bigint NOT NULL,
    streak bigint NOT NULL,
    -- The standings go by these two rising numbers, and equals in the first share a rank. NULL is not in them.
    sort_key bigint,
    seed_key bigint NOT NULL,
    -- Until its result is counted.
    match_id uuid,
    last_opponent uuid,
    idle_since timestamptz,
    stood_up boolean NOT NULL,
    -- Their rank, on the podium.
    trophy bigint,
    PRIMARY KEY (player, tournament)
);
CREATE INDEX entrants_in_order ON entrants (tournament, sort_key, seed_key);
CREATE INDEX current_entries ON entrants (player) WHERE is_current;
CREATE INDEX trophies ON entrants (player) WHERE trophy IS NOT NULL;

-- A tournament's matches. The end of one writes its results here, and the tournament counts them later.
CREATE TABLE tournament_games (
    match_id uuid PRIMARY KEY,
    tournament uuid NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number bigint NOT NULL,
    player0 uuid NOT NULL,
    player1 uuid NOT NULL,
    -- Whether it gives points in an arena.
    scores boolean NOT NULL,
    result0 text,
    result1 text,
    ended timestamptz,
    counted boolean NOT NULL DEFAULT FALSE
);
CREATE INDEX games_in_order ON tournament_games (tournament, number);
CREATE INDEX uncounted_games ON tournament_games (tournament, ended) WHERE NOT counted;
CREATE INDEX games_of_player0 ON tournament_games (player0, tournament);
CREATE INDEX games_of_player1 ON tournament_games (player1, tournament);

-- A knockout's ties, as JSON.
CREATE TABLE brackets (
    tournament uuid PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    bracket text NOT NULL
);

-- Set once a tournament has parked the match. The opponent can't claim it until then.
ALTER TABLE participants ADD COLUMN excused_until timestamptz;

-- Set in a report of a tournament, whose id then stands in match_id.
ALTER TABLE reports ADD COLUMN tournament_name text;
