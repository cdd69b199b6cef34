ALTER TABLE seeks RENAME COLUMN ruleset TO rulesets;
ALTER TABLE seeks ADD COLUMN or_casual INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE seeks ADD COLUMN house INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE seeks ADD COLUMN listed INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE seeks ADD COLUMN days INTEGER;
CREATE INDEX listed_rooms ON seeks (created) WHERE listed;

ALTER TABLE player_states ADD COLUMN parked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE player_states ADD COLUMN last_parked_match BLOB;
ALTER TABLE player_states ADD COLUMN challengers TEXT NOT NULL DEFAULT 'anyone';
ALTER TABLE history ADD COLUMN parked INTEGER NOT NULL DEFAULT FALSE;

CREATE TABLE follows (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    followed BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, followed)
) STRICT, WITHOUT ROWID;
CREATE INDEX followers ON follows (followed);

CREATE TABLE declines (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    challenger BLOB NOT NULL,
    declined INTEGER NOT NULL,
    times INTEGER NOT NULL,
    PRIMARY KEY (player, challenger)
) STRICT, WITHOUT ROWID;
CREATE INDEX declines_by_age ON declines (declined);

CREATE INDEX accounts_by_name ON players (name_key) WHERE password IS NOT NULL AND NOT banned;

ALTER TABLE live_matches ADD COLUMN prominence REAL;
UPDATE live_matches SET prominence = 0 WHERE (SELECT rated FROM matches m WHERE m.id = live_matches.id);
CREATE INDEX prominent_matches ON live_matches (prominence) WHERE prominence IS NOT NULL;

ALTER TABLE nodes ADD COLUMN headcount TEXT;
