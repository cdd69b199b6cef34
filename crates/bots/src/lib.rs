//! Internal to Deepsix: the computer opponent.
