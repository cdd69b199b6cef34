CREATE TABLE standings (
    contest TEXT NOT NULL,
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    points INTEGER NOT NULL,
    games INTEGER NOT NULL,
    sort_key INTEGER NOT NULL,
    PRIMARY KEY (player, contest)
) STRICT, WITHOUT ROWID;
INSERT INTO standings (contest, player, points, games, sort_key)
    SELECT contest, player, points, games, games - points * 4294967296 FROM (
        SELECT contest, player, count(*) FILTER (WHERE result = 'won') AS points, count(*) AS games
        FROM entries WHERE contest LIKE 'weekly:%' AND scores AND result <> 'aborted' GROUP BY contest, player
    ) totals;
CREATE INDEX standings_in_order ON standings (contest, sort_key, player);

ALTER TABLE live_matches ADD COLUMN check_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX live_matches_of_owner ON live_matches (owner, check_at);
