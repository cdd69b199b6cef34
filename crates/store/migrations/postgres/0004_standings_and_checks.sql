-- A week's results, added up as they arrive.
CREATE TABLE standings (
    contest text NOT NULL,
    player uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    points bigint NOT NULL,
    games bigint NOT NULL,
    -- games - points * 2^32, so that one rising number gives most points and then fewest games.
    sort_key bigint NOT NULL,
    PRIMARY KEY (player, contest)
);
INSERT INTO standings (contest, player, points, games, sort_key)
    SELECT contest, player, points, games, games - points * 4294967296 FROM (
        SELECT contest, player, count(*) FILTER (WHERE result = 'won') AS points, count(*) AS games
        FROM entries WHERE contest LIKE 'weekly:%' AND scores AND result <> 'aborted' GROUP BY contest, player
    ) totals;
CREATE INDEX standings_in_order ON standings (contest, sort_key, player);

-- When the owner next looks whether the match needs an actor. No move changes it, so it can be indexed, unlike wake_at.
ALTER TABLE live_matches ADD COLUMN check_at timestamptz NOT NULL DEFAULT 'epoch';
CREATE INDEX live_matches_of_owner ON live_matches (owner, check_at);
