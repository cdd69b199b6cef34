//! Invite and recovery codes, which people copy by hand. Each is some groups like a room's code, with hyphens between.

use deepsix_protocol::RoomCode;

const GROUP_LENGTH: usize = 6;

/// 60 bits, and guesses are rated as sign-ups.
pub fn invite_code() -> String {
    random_code(2)
}

/// 120 bits, so that a fast hash is enough to store it by.
pub fn recovery_code() -> String {
    random_code(4)
}

fn random_code(groups: usize) -> String {
    (0..groups).map(|_| RoomCode::from_bits(rand::random()).to_string()).collect::<Vec<_>>().join("-")
}

/// The code as it was given out, however it was typed.
pub fn canonical_code(typed: &str) -> Option<String> {
    let symbols: Vec<char> = typed.chars().filter(|&symbol| symbol != '-' && !symbol.is_whitespace()).collect();
    let groups =
        symbols.chunks(GROUP_LENGTH).map(|group| Some(RoomCode::parse(&String::from_iter(group))?.to_string()));
    Some(groups.collect::<Option<Vec<_>>>()?.join("-"))
}
