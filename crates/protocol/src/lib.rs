//! The Deepsix wire protocol, its schemas, and replay checking.
