CREATE TABLE players (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    -- The name with its case folded.
    name_key text NOT NULL UNIQUE,
    -- An argon2id hash. Guests have none.
    password text,
    bot boolean NOT NULL DEFAULT FALSE,
    banned boolean NOT NULL DEFAULT FALSE,
    created timestamptz NOT NULL,
    seen timestamptz NOT NULL
);
CREATE INDEX idle_guests ON players (seen) WHERE password IS NULL;

CREATE TABLE tokens (
    hash bytea PRIMARY KEY,
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    used timestamptz NOT NULL
);
CREATE INDEX tokens_of_player ON tokens (player);
CREATE INDEX tokens_by_use ON tokens (used);

-- One row a player, so one activity a player. The lobby takes it as that player's lock.
CREATE TABLE activities (
    player uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    -- Rises with each change, so that a late notice can be told from a new one.
    version bigint NOT NULL DEFAULT 0,
    -- At most one of match_id, code and queue is set.
    match_id uuid,
    code text,
    queue text,
    since timestamptz,
    rules text,
    first_seat bigint,
    rated boolean,
    suspect boolean,
    last_match uuid,
    last_opponent uuid,
    computer_battles bigint NOT NULL DEFAULT 0,
    -- A short hash of the address that the player last queued from.
    origin bigint
);
CREATE UNIQUE INDEX rooms ON activities (code) WHERE code IS NOT NULL;
CREATE INDEX rooms_by_age ON activities (since) WHERE code IS NOT NULL;
CREATE INDEX tickets ON activities (since) WHERE queue IS NOT NULL;

-- A match's records are head, then its rows in events and live_matches while it is live, or log and tail once it has ended.
CREATE TABLE matches (
    id uuid PRIMARY KEY,
    mode text NOT NULL,
    -- NULL for the computer. Not foreign keys: matches outlive their players.
    player0 uuid,
    player1 uuid,
    rematch_of uuid,
    created timestamptz NOT NULL,
    ended timestamptz,
    last_seq bigint,
    head bytea NOT NULL,
    tail bytea,
    log bytea
);
CREATE UNIQUE INDEX one_rematch ON matches (rematch_of) WHERE rematch_of IS NOT NULL;
CREATE INDEX unranked_by_age ON matches (ended) WHERE mode <> 'ranked' AND ended IS NOT NULL;

-- Updated on every move. Only the key is indexed and pages start nearly empty, so updates stay in place.
CREATE TABLE live_matches (
    id uuid PRIMARY KEY,
    owner uuid NOT NULL,
    -- Rises on every load, which shuts out any write still in flight from before it.
    fence bigint NOT NULL,
    seq bigint NOT NULL,
    -- Whether a clock runs or the computer owes a move, so that the match must stay in memory.
    running boolean NOT NULL,
    wake_at timestamptz NOT NULL,
    held_since timestamptz NOT NULL,
    -- The newest records, up to seq.
    recent bytea NOT NULL DEFAULT ''
) WITH (fillfactor = 20);

-- Records that have outgrown a live match's row, up to seq.
CREATE TABLE events (
    match_id uuid NOT NULL,
    seq bigint NOT NULL,
    records bytea NOT NULL,
    PRIMARY KEY (match_id, seq)
) WITH (autovacuum_vacuum_scale_factor = 0.1, vacuum_truncate = false);

CREATE TABLE history (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    ended timestamptz NOT NULL,
    match_id uuid NOT NULL,
    opponent uuid,
    -- Set for a ranked match. rating (after it) and score are set if it was rated.
    ruleset text,
    rating double precision,
    score double precision,
    PRIMARY KEY (player, ended, match_id)
);
CREATE INDEX ranked_history ON history (player, ended, match_id) WHERE ruleset IS NOT NULL;

CREATE TABLE ratings (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    ruleset text NOT NULL,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    games bigint NOT NULL,
    updated timestamptz NOT NULL,
    -- When idleness will make the rating provisional; NULL if it already was after its last match.
    settled_until timestamptz,
    bot boolean NOT NULL,
    listed boolean NOT NULL,
    PRIMARY KEY (player, ruleset)
);
CREATE INDEX leaderboard ON ratings (ruleset, bot, rating, player) WHERE listed;
CREATE INDEX settled_leaderboard ON ratings (ruleset, bot, rating, player) WHERE listed AND settled_until IS NOT NULL;

CREATE TABLE offers (
    match_id uuid PRIMARY KEY,
    seat bigint NOT NULL,
    player0 uuid NOT NULL,
    player1 uuid NOT NULL,
    expires timestamptz NOT NULL
);
CREATE INDEX offers_of_player0 ON offers (player0);
CREATE INDEX offers_of_player1 ON offers (player1);

-- Queue matches that a player aborted, or walked out of with nothing at stake.
CREATE TABLE aborts (
    player uuid NOT NULL,
    match_id uuid NOT NULL,
    origin bigint,
    walked_out boolean NOT NULL,
    time timestamptz NOT NULL,
    PRIMARY KEY (player, match_id)
);
CREATE INDEX aborts_by_origin ON aborts (origin, time);

CREATE TABLE blocks (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    blocked uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocked_by ON blocks (blocked);

CREATE TABLE reports (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    reporter uuid NOT NULL,
    reason text NOT NULL,
    -- The nil id where no match is named.
    match_id uuid NOT NULL,
    created timestamptz NOT NULL,
    PRIMARY KEY (player, reporter, reason, match_id)
);
CREATE INDEX reports_by_age ON reports (created);

-- A match that counts towards a campaign stage, a day or a week. It outlives the match's own rows.
CREATE TABLE entries (
    contest text NOT NULL,
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- The opponent, where a player has an entry against each; else the nil id.
    slot uuid NOT NULL,
    match_id uuid NOT NULL,
    scores boolean NOT NULL,
    -- The opponent's origin, as in activities.
    origin bigint,
    -- won, lost, drawn or aborted; NULL while the match is live.
    result text,
    shots bigint,
    ended timestamptz,
    PRIMARY KEY (contest, player, slot)
);
CREATE INDEX entries_of_player ON entries (player, contest);
CREATE INDEX fastest_wins ON entries (contest, shots, ended, player) WHERE result = 'won';

-- The twist of each week that was played, as JSON, so that changing the settings rewrites no past event.
CREATE TABLE weeks (
    week text PRIMARY KEY,
    twist text NOT NULL
);

-- A lease for each running server. It has lapsed once the others have watched beat stand still for a term.
CREATE TABLE nodes (
    id uuid PRIMARY KEY,
    lone boolean NOT NULL,
    beat bigint NOT NULL,
    -- Rises when the node may have kept a player from moving, so that no other node times them out.
    troubles bigint NOT NULL DEFAULT 0
);

-- One row, raised by operator commands to make running servers look again.
CREATE TABLE revision (
    id bigint PRIMARY KEY,
    number bigint NOT NULL
);
INSERT INTO revision VALUES (1, 0);
