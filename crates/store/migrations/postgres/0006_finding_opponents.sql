-- A seek's kind may also be challenge, which has an opponent, rules and an expiry.
-- A ticket's rule sets, with commas between them.
ALTER TABLE seeks RENAME COLUMN ruleset TO rulesets;
ALTER TABLE seeks ADD COLUMN or_casual boolean NOT NULL DEFAULT FALSE,
    ADD COLUMN house boolean NOT NULL DEFAULT FALSE,
    -- A room's.
    ADD COLUMN listed boolean NOT NULL DEFAULT FALSE,
    -- A room's or a challenge's.
    ADD COLUMN days bigint;
CREATE INDEX listed_rooms ON seeks (created) WHERE listed;

-- How many of the player's rows in participants are not their activity.
ALTER TABLE player_states ADD COLUMN parked bigint NOT NULL DEFAULT 0,
    -- Set if the player's latest ended match was parked. last_match is the latest that was their activity.
    ADD COLUMN last_parked_match uuid,
    -- Who may challenge the player.
    ADD COLUMN challengers text NOT NULL DEFAULT 'anyone';
ALTER TABLE history ADD COLUMN parked boolean NOT NULL DEFAULT FALSE;

CREATE TABLE follows (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    followed uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, followed)
);
CREATE INDEX followers ON follows (followed);

-- The latest time that a player declined a challenger, and how often they have lately.
CREATE TABLE declines (
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    challenger uuid NOT NULL,
    declined timestamptz NOT NULL,
    times bigint NOT NULL,
    PRIMARY KEY (player, challenger)
);
CREATE INDEX declines_by_age ON declines (declined);

CREATE INDEX accounts_by_name ON players (name_key COLLATE "C") WHERE password IS NOT NULL AND NOT banned;

-- Set for a public match: the higher, the sooner that the lobby lists it.
ALTER TABLE live_matches ADD COLUMN prominence double precision;
UPDATE live_matches l SET prominence = 0 FROM matches m WHERE m.id = l.id AND m.rated;
CREATE INDEX prominent_matches ON live_matches (prominence) WHERE prominence IS NOT NULL;

-- The players on a node of a cluster, as JSON.
ALTER TABLE nodes ADD COLUMN headcount text;
