-- A battle's review, once made: gzipped JSON.
CREATE TABLE reviews (
    match_id uuid PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    -- A later method makes it again.
    method bigint NOT NULL,
    analysis bytea NOT NULL
);

-- Rated battles that the leads have yet to take in.
CREATE TABLE review_queue (
    match_id uuid PRIMARY KEY,
    ended timestamptz NOT NULL,
    -- The node that takes one puts this off, so another tries if that node dies.
    due timestamptz NOT NULL
);
CREATE INDEX reviews_due ON review_queue (due);
CREATE INDEX review_queue_by_age ON review_queue (ended);

-- Set once the match is reviewed, if the player fired enough shots to judge by.
ALTER TABLE history ADD COLUMN accuracy double precision;
ALTER TABLE history ADD COLUMN luck double precision;
CREATE INDEX reviewed_history ON history (player, ended, match_id) WHERE accuracy IS NOT NULL;

-- What the reviews of a player's rated battles add up to.
CREATE TABLE shooting (
    player uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    battles bigint NOT NULL,
    accuracy_sum double precision NOT NULL,
    luck_sum double precision NOT NULL,
    -- That they know where ships are, and when that was last enough for a lead.
    evidence double precision NOT NULL,
    listed timestamptz
);
CREATE INDEX listed_shooters ON shooting (listed) WHERE listed IS NOT NULL;
