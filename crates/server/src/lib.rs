//! Internal to Deepsix, with no stable API: the server.

pub mod settings;
