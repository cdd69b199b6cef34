//! Free text that people type, such as a key's name or the reason for a ban.

use super::Refusal;

/// The text as it is stored. A control character could drive the terminal of an operator who reads it.
pub fn check_text(field: &'static str, typed: &str, most: usize) -> Result<String, Refusal> {
    let text = typed.trim().replace("\r\n", "\n").replace('\t', " ");
    if !(1..=most).contains(&text.chars().count()) {
        return Err(Refusal::TextLength { field, most });
    }
    if text.chars().any(|character| character.is_control() && character != '\n') {
        return Err(Refusal::TextCharacter(field));
    }
    Ok(text)
}
