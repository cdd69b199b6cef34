//! The rules of Deepsix Battleship: layouts, seals and battles.
