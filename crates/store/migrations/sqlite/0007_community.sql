DROP INDEX idle_guests;
CREATE INDEX idle_guests ON players (seen) WHERE registered IS NULL;
DROP INDEX accounts_by_name;
CREATE INDEX accounts_by_name ON players (name_key) WHERE registered IS NOT NULL;

ALTER TABLE players ADD COLUMN role TEXT;
ALTER TABLE players ADD COLUMN recovery_code BLOB;
ALTER TABLE players ADD COLUMN ban_reason TEXT;
ALTER TABLE players ADD COLUMN ban_until INTEGER;
CREATE INDEX staff ON players (role) WHERE role IS NOT NULL;
CREATE INDEX bans_by_end ON players (ban_until) WHERE ban_until IS NOT NULL;

ALTER TABLE tokens ADD COLUMN key_name TEXT;
ALTER TABLE tokens ADD COLUMN created INTEGER;
ALTER TABLE tokens ADD COLUMN confirmed INTEGER;
DROP INDEX tokens_by_use;
CREATE INDEX sessions_by_use ON tokens (last_used) WHERE key_name IS NULL;

CREATE TABLE identities (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    id BLOB NOT NULL,
    created INTEGER NOT NULL,
    is_founding INTEGER NOT NULL,
    PRIMARY KEY (issuer, subject)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX one_identity_an_issuer ON identities (player, issuer);

CREATE TABLE flows (
    hash BLOB PRIMARY KEY,
    provider TEXT NOT NULL,
    purpose TEXT NOT NULL,
    token BLOB,
    expires INTEGER NOT NULL,
    answered INTEGER NOT NULL DEFAULT FALSE,
    subject TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX flows_by_expiry ON flows (expires);

CREATE TABLE invites (
    code TEXT PRIMARY KEY,
    uses INTEGER NOT NULL,
    used INTEGER NOT NULL DEFAULT 0,
    created INTEGER NOT NULL,
    expires INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE notices (
    player BLOB NOT NULL REFERENCES players ON DELETE CASCADE,
    created INTEGER NOT NULL,
    kind TEXT NOT NULL,
    reason TEXT,
    seen INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (player, created)
) STRICT, WITHOUT ROWID;

ALTER TABLE reports ADD COLUMN id BLOB;
UPDATE reports SET id = randomblob(16);
ALTER TABLE reports ADD COLUMN is_open INTEGER NOT NULL DEFAULT TRUE;
ALTER TABLE reports ADD COLUMN outcome TEXT;
CREATE UNIQUE INDEX reports_by_id ON reports (id);
CREATE INDEX open_reports_first ON reports (is_open, created, id);
CREATE INDEX reports_by_reporter ON reports (reporter);

CREATE TABLE moderation_log (
    id INTEGER PRIMARY KEY,
    created INTEGER NOT NULL,
    action TEXT NOT NULL,
    source TEXT NOT NULL,
    actor BLOB,
    actor_name TEXT,
    player BLOB,
    match_id BLOB,
    reason TEXT,
    details TEXT NOT NULL
) STRICT;
CREATE INDEX log_of_player ON moderation_log (player, id);
CREATE INDEX log_of_actor ON moderation_log (actor, id);
CREATE TRIGGER log_is_never_changed BEFORE UPDATE ON moderation_log BEGIN
    SELECT RAISE(ABORT, 'the moderation log can only be added to');
END;
CREATE TRIGGER log_is_never_deleted BEFORE DELETE ON moderation_log BEGIN
    SELECT RAISE(ABORT, 'the moderation log can only be added to');
END;

CREATE TABLE site_status (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL DEFAULT 0,
    announcement TEXT,
    announced INTEGER,
    paused INTEGER NOT NULL DEFAULT FALSE
) STRICT, WITHOUT ROWID;
INSERT INTO site_status (id) VALUES (1);

CREATE TABLE days_of_play (
    day INTEGER PRIMARY KEY,
    players INTEGER NOT NULL,
    battles INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX permanent_matches ON matches (ended) WHERE permanent AND ended IS NOT NULL;
