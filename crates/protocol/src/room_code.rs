use std::fmt;

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 6;

/// An invite code: six Crockford base-32 characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoomCode([u8; LENGTH]);

impl RoomCode {
    /// The code that spells the low 30 of these bits.
    pub fn from_bits(bits: u32) -> RoomCode {
        RoomCode(std::array::from_fn(|index| ALPHABET[(bits >> (5 * index)) as usize % 32]))
    }

    /// Reads a code as typed: in any case, with spaces and hyphens, and with O for 0 or I or L for 1.
    pub fn parse(text: &str) -> Option<RoomCode> {
        let typed = text.chars().filter(|&typed| typed != '-' && !typed.is_whitespace());
        let symbols = typed.map(|typed| match typed.to_ascii_uppercase() {
            'O' => Some(b'0'),
            'I' | 'L' => Some(b'1'),
            other => u8::try_from(other).ok().filter(|symbol| ALPHABET.contains(symbol)),
        });
        symbols.collect::<Option<Vec<u8>>>()?.try_into().ok().map(RoomCode)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&symbol| write!(f, "{}", char::from(symbol)))
    }
}
