use std::ops::RangeInclusive;

use deepsix_protocol::RoomCode;
use deepsix_store::Skeletons;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::{GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection, skeleton};

use crate::base::{Refusal, Result};

const LENGTHS: RangeInclusive<usize> = 2..=20;
/// Each could pass for the server or its staff.
const RESERVED: [&str; 5] = ["admin", "moderator", "deepsix", "system", "computer"];

/// The name as it is stored and shown, if an account may take it.
pub fn check_name(typed: &str) -> Result<String> {
    let name: String = typed.trim().nfkc().collect();
    if !LENGTHS.contains(&name.chars().count()) {
        return Err(Refusal::NameLength(LENGTHS).into());
    }
    let mut after_letter = false;
    for character in name.chars() {
        let is_mark = is_combining_mark(character);
        let is_letter = character.is_alphabetic();
        let fits = if is_mark { after_letter } else { is_letter || character.is_numeric() || "_-".contains(character) };
        if !fits || !character.identifier_allowed() {
            return Err(Refusal::NameCharacter(character).into());
        }
        after_letter = is_mark || is_letter;
    }
    if !name.as_str().check_restriction_level(RestrictionLevel::HighlyRestrictive) {
        return Err(Refusal::NameMixesScripts.into());
    }
    Ok(name)
}

/// What names are compared by, so that case makes no difference.
pub fn name_key(typed: &str) -> String {
    caseless::default_case_fold_str(&typed.trim().nfkc().collect::<String>()).nfkc().collect()
}

/// What the name looks like, by UTS #39. It may look like another as it is written (`NeIson`), or once its case is
/// folded, so there is a skeleton of each.
pub fn skeletons(name: &str) -> Skeletons {
    let folded_skeleton = |text: &str| caseless::default_case_fold_str(&skeleton(text).collect::<String>());
    // Folding `M` gives `m`, which has a skeleton of its own.
    [folded_skeleton(&folded_skeleton(name)), folded_skeleton(&name_key(name))]
}

pub fn is_reserved(name: &Skeletons) -> bool {
    RESERVED.into_iter().flat_map(skeletons_in_either_case).any(|reserved| name.contains(&reserved))
}

fn skeletons_in_either_case(word: &str) -> impl Iterator<Item = String> + use<> {
    skeletons(word).into_iter().chain(skeletons(&word.to_uppercase()))
}

/// Words that no new name may hold, by their skeletons.
pub struct BlockedWords(Vec<String>);

impl BlockedWords {
    pub fn new(words: &[String]) -> BlockedWords {
        let skeletons = words.iter().flat_map(|word| skeletons_in_either_case(&run_together(word)));
        BlockedWords(skeletons.filter(|skeleton| !skeleton.is_empty()).collect())
    }

    pub fn are_in(&self, name: &str) -> bool {
        skeletons(&run_together(name)).iter().any(|name| self.0.iter().any(|word| name.contains(word)))
    }
}

fn run_together(text: &str) -> String {
    text.replace(['_', '-', ' '], "")
}

/// For an account whose own name a moderator takes away.
pub fn made_up_name() -> String {
    format!("Player_{}", RoomCode::from_bits(rand::random()))
}

/// No account's name has a dot, and a URL needn't escape one.
pub fn guest_name() -> String {
    format!("Guest.{}", RoomCode::from_bits(rand::random()))
}

#[cfg(test)]
mod tests {
    use deepsix_protocol::ErrorCode;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn names_of_one_script_pass() {
        for name in ["李明", "山田たろう", "हिन्दी", "Ёжик_7", "a-1", "José", "김민준", "محمد", "สมชาย"]
        {
            assert_eq!(check_name(name).as_deref(), Ok(name));
        }
        assert_eq!(check_name(" Ｊose\u{301} ").as_deref(), Ok("José"));
    }

    #[test]
    fn other_names_are_refused() {
        let long = "a".repeat(21);
        for name in [
            "",
            "a",
            &long,
            "two words",
            "P\u{430}ypal",
            "<b>x",
            "a\u{200d}b",
            "a\u{202e}b",
            "😀😀",
            "\u{301}ab",
            "1\u{301}",
            "a\0b",
            &guest_name(),
        ] {
            assert_eq!(check_name(name).map_err(|fault| fault.code), Err(ErrorCode::BadName), "{name:?}");
        }
    }

    #[test]
    fn case_and_width_make_no_difference() {
        for [a, b] in [["Ёжик", "ёЖИК"], ["ΟΔΟΣ", "οδος"], ["Ａda", " ADA "], ["Straße", "STRASSE"]] {
            assert_eq!(name_key(a), name_key(b));
        }
    }

    #[test]
    fn look_alikes_share_a_skeleton() {
        let look_alike = |[a, b]: [&str; 2]| skeletons(a).iter().any(|own| skeletons(b).contains(own));
        for pair in [
            ["NeIson", "Nelson"],
            ["СОМЕТ", "COMET"],
            ["СОМЕТ", "comet"],
            ["B0B", "bob"],
            ["Arny", "amy"],
            ["Ada", "ADA"],
        ] {
            assert!(look_alike(pair), "{pair:?}");
        }
        for pair in [["Neison", "Nelson"], ["José", "Jose"], ["Ёжик", "Ежик"], ["李明", "李朋"], ["Ada1", "Ada2"]]
        {
            assert!(!look_alike(pair), "{pair:?}");
        }
    }

    #[test]
    fn the_servers_own_names_and_their_look_alikes_are_reserved() {
        for name in
            ["admin", "ADMIN", "ADMlN", "adrnin", "Moderator", "M0derator", "Deepsix", "DEEPS1X", "ЅУЅТЕМ", "Computer"]
        {
            assert!(is_reserved(&skeletons(name)), "{name}");
        }
        for name in ["admiral", "admin2", "Computer_fan", "systems"] {
            assert!(!is_reserved(&skeletons(name)), "{name}");
        }
    }

    #[test]
    fn a_blocked_word_is_found_in_disguise() {
        let words = BlockedWords::new(&["bilge".into(), "Крыса".into(), "-".into()]);
        for name in ["bilge", "xBILGEx", "Bi1ge", "BlLGE", "b_i-l_ge9", "КРЫСА_7"] {
            assert!(words.are_in(name), "{name}");
        }
        for name in ["bridge", "bil", "a-b", "Крыша"] {
            assert!(!words.are_in(name), "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_accepted_name_is_stable_and_found_as_typed(typed in "\\PC{0,4}|[\\p{Latin}\\p{M}0-9_ -]{1,5}|[\\p{Greek}\\p{Han}]{1,3}") {
            if let Ok(name) = check_name(&typed) {
                prop_assert_eq!(check_name(&name), Ok(name.clone()));
                prop_assert_eq!(name_key(&typed), name_key(&name));
                prop_assert!(!name.contains(['.', ' ', '/', '<']));
            }
        }
    }
}
