-- A server that can't use the next migration's tables loses its lease, and gets no other. It then stops within a
-- heartbeat. This commits by itself, so that if the next migration loses a deadlock to such a server, it wins when
-- it is tried again.
LOCK TABLE nodes;
DELETE FROM nodes;
-- The newest migration that the server has.
ALTER TABLE nodes ADD COLUMN schema_version bigint NOT NULL DEFAULT 1
    CONSTRAINT this_server_must_be_upgraded CHECK (schema_version >= 3);
