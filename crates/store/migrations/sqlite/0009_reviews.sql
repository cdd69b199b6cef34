CREATE TABLE reviews (
    match_id BLOB PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    method INTEGER NOT NULL,
    analysis BLOB NOT NULL
);

CREATE TABLE review_queue (
    match_id BLOB PRIMARY KEY,
    ended INTEGER NOT NULL,
    due INTEGER NOT NULL
);
CREATE INDEX reviews_due ON review_queue (due);
CREATE INDEX review_queue_by_age ON review_queue (ended);

ALTER TABLE history ADD COLUMN accuracy REAL;
ALTER TABLE history ADD COLUMN luck REAL;
CREATE INDEX reviewed_history ON history (player, ended, match_id) WHERE accuracy IS NOT NULL;

CREATE TABLE shooting (
    player BLOB PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    battles INTEGER NOT NULL,
    accuracy_sum REAL NOT NULL,
    luck_sum REAL NOT NULL,
    evidence REAL NOT NULL,
    listed INTEGER
);
CREATE INDEX listed_shooters ON shooting (listed) WHERE listed IS NOT NULL;
