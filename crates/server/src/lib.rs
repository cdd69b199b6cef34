//! Internal to Deepsix: the server.
