//! A client for Deepsix Battleship servers.
