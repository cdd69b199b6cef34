-- Whom a node of a cluster has lately sent notices to, so that the others check only those sockets.
ALTER TABLE nodes ADD COLUMN sent BLOB;
