//! Reads what a player types.

use anyhow::{Context, bail, ensure};
use deepsix_protocol::Phrase;
use deepsix_rules::{Direction, Shot, Square, Weapon};

pub const HELP: &str = "\
Before the battle
  Enter                    seal the fleet as shown
  shuffle                  draw another
  a1 across, c3 down, ...  place every ship, longest first
  mine b7, aa 4            move the mine, or the battery to rows 4 and 5
In the battle
  b7                       fire; a volley is several squares: b7 c3 d9
  radar b7, bomber b7      spend fuel, under advanced rules: radar 2, bomber 3,
                           torpedo 4, airstrike 6, atomic 10
  random                   fire at random
  claim                    win an untimed battle that the opponent has left
At any time
  say good luck            or nice shot, close one, oops, well played, thanks
  resign, rematch, quit, help";

#[derive(Debug, PartialEq)]
pub enum Input {
    Enter,
    Shuffle,
    Place(Vec<(Square, Direction)>),
    Mine(Square),
    Battery(u8),
    Fire(Vec<Shot>),
    Random,
    Radar(Square),
    Say(Phrase),
    Claim,
    Resign,
    Rematch,
    Help,
    Quit,
}

/// Squares alone are places while `placing`, and shots otherwise.
pub fn read(line: &str, placing: bool) -> anyhow::Result<Input> {
    let line = line.to_lowercase().replace([',', ';'], " ");
    let words: Vec<&str> = line.split_whitespace().collect();
    Ok(match words[..] {
        [] | ["ready"] => Input::Enter,
        ["shuffle"] => Input::Shuffle,
        ["random"] => Input::Random,
        ["claim"] => Input::Claim,
        ["resign"] => Input::Resign,
        ["rematch"] => Input::Rematch,
        ["help" | "?"] => Input::Help,
        ["quit" | "exit" | "q"] => Input::Quit,
        ["mine", ref at @ ..] => Input::Mine(at.join(" ").parse()?),
        ["radar", ref at @ ..] => Input::Radar(at.join(" ").parse()?),
        ["aa", row] => Input::Battery(row.parse().context("`aa` takes a row's number")?),
        ["say", ref phrase @ ..] => {
            Input::Say(Phrase::from_name(&phrase.join("_")).context("that is not a phrase: `help` lists them")?)
        }
        _ if placing => Input::Place(places(&words)?),
        _ => Input::Fire(shots(&words)?),
    })
}

pub fn weapon_name(weapon: Weapon) -> String {
    format!("{weapon:?}").to_lowercase()
}

/// Takes a square off the front. It may be up to three words, as in `b - 7`.
fn take_square(words: &mut &[&str]) -> anyhow::Result<Square> {
    ensure!(!words.is_empty(), "a square is missing at the end");
    let last = words.iter().take(3).position(|word| word.ends_with(|letter: char| letter.is_ascii_digit()));
    let (square, rest) = words.split_at(last.unwrap_or(0) + 1);
    *words = rest;
    Ok(square.join(" ").parse()?)
}

fn shots(mut words: &[&str]) -> anyhow::Result<Vec<Shot>> {
    let mut shots = Vec::new();
    while let [word, rest @ ..] = words {
        let weapon = Weapon::ARSENAL.iter().copied().find(|&weapon| weapon_name(weapon) == *word);
        if weapon.is_some() {
            words = rest;
        }
        shots.push(Shot { weapon: weapon.unwrap_or_default(), at: take_square(&mut words)? });
    }
    Ok(shots)
}

fn places(mut words: &[&str]) -> anyhow::Result<Vec<(Square, Direction)>> {
    let mut places = Vec::new();
    while !words.is_empty() {
        let at = take_square(&mut words)?;
        let dir = match words.split_off_first() {
            Some(&"across") => Direction::Across,
            Some(&"down") => Direction::Down,
            _ => bail!("write `across` or `down` after {at}, or press Enter to seal the fleet as shown"),
        };
        places.push((at, dir));
    }
    Ok(places)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Square {
        text.parse().unwrap()
    }

    #[test]
    fn squares_are_read_as_people_type_them() {
        let volley = ["B7", "C3", "D10", "C3", "E5"].map(|text| Shot::cannon(at(text)));
        assert_eq!(read(" b7, C 3;d-10  в3 e - 5\r", false).unwrap(), Input::Fire(volley.into()));
    }

    #[test]
    fn a_weapon_belongs_to_the_next_square_only() {
        let shots = vec![Shot { weapon: Weapon::Bomber, at: at("B7") }, Shot::cannon(at("C3"))];
        assert_eq!(read("Bomber b 7 c3", false).unwrap(), Input::Fire(shots));
        assert_eq!(read("radar b 7", false).unwrap(), Input::Radar(at("B7")));
    }

    #[test]
    fn a_fleet_is_squares_with_directions() {
        let places = vec![(at("A1"), Direction::Across), (at("C3"), Direction::Down)];
        assert_eq!(read("a1 across, c 3 down", true).unwrap(), Input::Place(places));
    }

    #[test]
    fn a_fault_is_named() {
        for (line, placing, cause) in [
            ("b7 a0", false, "\"a0\" is not a square"),
            ("bomber", false, "a square is missing"),
            ("a1 c3", true, "after A1"),
            ("say hello", false, "not a phrase"),
        ] {
            let error = read(line, placing).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }
}
