CREATE TABLE tournaments (
    id BLOB PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    name_id TEXT,
    format TEXT NOT NULL,
    rules TEXT NOT NULL,
    ruleset TEXT,
    starts INTEGER NOT NULL,
    minutes INTEGER,
    best_of INTEGER,
    organiser BLOB,
    schedule_key TEXT UNIQUE,
    listed INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    bots INTEGER NOT NULL,
    state TEXT NOT NULL,
    ended INTEGER,
    list_key INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    players INTEGER NOT NULL DEFAULT 0,
    joins INTEGER NOT NULL DEFAULT 0,
    games INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX unended_tournaments ON tournaments (state, starts) WHERE ended IS NULL;
CREATE INDEX listed_tournaments ON tournaments (list_key, id) WHERE listed;
CREATE INDEX tournaments_of_organiser ON tournaments (organiser, list_key, id);
CREATE INDEX expiring_tournaments ON tournaments (ended) WHERE ended IS NOT NULL AND NOT (games > 0 AND (listed OR rated));

CREATE TABLE entrants (
    player BLOB NOT NULL,
    tournament BLOB NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    status TEXT NOT NULL,
    is_current INTEGER NOT NULL,
    points INTEGER NOT NULL,
    games INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    sort_key INTEGER,
    seed_key INTEGER NOT NULL,
    match_id BLOB,
    last_opponent BLOB,
    idle_since INTEGER,
    stood_up INTEGER NOT NULL,
    trophy INTEGER,
    PRIMARY KEY (player, tournament)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_in_order ON entrants (tournament, sort_key, seed_key);
CREATE INDEX current_entries ON entrants (player) WHERE is_current;
CREATE INDEX trophies ON entrants (player) WHERE trophy IS NOT NULL;

CREATE TABLE tournament_games (
    match_id BLOB PRIMARY KEY,
    tournament BLOB NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    player0 BLOB NOT NULL,
    player1 BLOB NOT NULL,
    scores INTEGER NOT NULL,
    result0 TEXT,
    result1 TEXT,
    ended INTEGER,
    counted INTEGER NOT NULL DEFAULT FALSE
) STRICT, WITHOUT ROWID;
CREATE INDEX games_in_order ON tournament_games (tournament, number);
CREATE INDEX uncounted_games ON tournament_games (tournament, ended) WHERE NOT counted;
CREATE INDEX games_of_player0 ON tournament_games (player0, tournament);
CREATE INDEX games_of_player1 ON tournament_games (player1, tournament);

CREATE TABLE brackets (
    tournament BLOB PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    bracket TEXT NOT NULL
) STRICT;

ALTER TABLE participants ADD COLUMN excused_until INTEGER;

ALTER TABLE reports ADD COLUMN tournament_name TEXT;
