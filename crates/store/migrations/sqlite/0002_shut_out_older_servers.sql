DELETE FROM nodes;
ALTER TABLE nodes ADD COLUMN schema_version INTEGER NOT NULL DEFAULT 1
    CONSTRAINT this_server_must_be_upgraded CHECK (schema_version >= 3);
