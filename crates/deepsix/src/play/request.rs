//! Reads what a player asks for outside a battle.

use anyhow::{Context, bail, ensure};
use deepsix_protocol::{
    Challengers, Days, Level,
    command::{QueueJoin, RoomCreate},
};
use deepsix_rules::{Preset, RulesSpec};

use crate::rules_argument;

pub const HELP: &str = "\
To find an opponent
  lobby                    see who is there
  ranked, casual           search; or in several: ranked classic salvo or casual
  computer                 play it, also while you wait; or: computer hard salvo
  host, join CODE          open or join a room; or: host listed salvo 3 days
  cancel, cancel CODE      stop waiting, or close that room
  challenge NAME           ask for a battle; or: challenge NAME salvo 3 days
  accept, decline          answer a challenge; add a NAME if there are several
  challenges, withdraw     list them, or take yours back
  allow anyone             or accounts, following, nobody: who may challenge you
  follow NAME, unfollow NAME, following, find PREFIX
After a battle
  review                   see whether it was skill or luck, and the costliest shots
In tournaments
  tournaments              list them
  enter CODE, enter 2      join one, or return from a pause
  leave                    pause in an arena, or withdraw; add a CODE if there are several
  standings                see how yours stands; or: standings CODE
With several battles
  battles, battle 2        list yours, and go on with one
  park                     set an untimed battle aside, without resigning";

#[derive(Debug, PartialEq)]
pub enum Request {
    Lobby,
    Search(QueueJoin),
    Computer {
        level: Level,
        rules: Option<RulesSpec>,
    },
    /// The computer, in a battle that is parked for a wait.
    Meanwhile {
        level: Level,
        rules: Option<RulesSpec>,
    },
    Host(RoomCreate),
    Join(String),
    /// With a room's code, or else whatever is being waited for.
    Cancel(Option<String>),
    Challenge {
        name: String,
        rules: Option<RulesSpec>,
        days: Option<Days>,
    },
    Challenges,
    /// These three name the other player, or a place in the list of challenges.
    Accept(Option<String>),
    Decline(Option<String>),
    Withdraw(Option<String>),
    Allow(Option<Challengers>),
    Follow(String),
    Unfollow(String),
    Following,
    Find(String),
    Battles,
    /// A place in the list of battles, from 1.
    Battle(Option<usize>),
    Park,
    Review,
    Tournaments,
    /// These three name a tournament by its code, or a place in the list of them.
    Enter(String),
    Leave(Option<String>),
    Standings(Option<String>),
}

impl Request {
    /// Whether it can't be done by a player who is searching, hosting or playing already.
    pub fn needs_a_free_player(&self) -> bool {
        match self {
            Request::Host(room) => room.days.is_none(),
            Request::Challenge { days, .. } => days.is_none(),
            Request::Search(_) | Request::Computer { .. } | Request::Meanwhile { .. } | Request::Join(_) => true,
            _ => false,
        }
    }
}

/// `None` if the line is no request, and so is for the battle.
pub fn read(line: &str) -> anyhow::Result<Option<Request>> {
    let words: Vec<&str> = line.split([',', ';']).flat_map(str::split_whitespace).collect();
    let Some((verb, rest)) = words.split_first() else { return Ok(None) };
    let verb = verb.to_lowercase();
    let word = || rest.first().map(|&word| word.to_owned());
    let code = || (!rest.is_empty()).then(|| rest.concat());
    Ok(Some(match (verb.as_str(), rest) {
        ("lobby", []) => Request::Lobby,
        ("ranked", terms) => Terms::read(terms)?.search(true)?,
        ("casual", terms) => Terms::read(terms)?.search(false)?,
        ("computer", terms) => Terms::read(terms)?.computer()?,
        ("host", terms) => Terms::read(terms)?.host()?,
        ("join", []) => bail!("`join` takes a room's code"),
        ("join", code) => Request::Join(code.concat()),
        ("cancel", _) => Request::Cancel(code()),
        ("challenge", [name, terms @ ..]) => Terms::read(terms)?.challenge(name)?,
        ("challenges", []) => Request::Challenges,
        ("accept", [] | [_]) => Request::Accept(word()),
        ("decline", [] | [_]) => Request::Decline(word()),
        ("withdraw", [] | [_]) => Request::Withdraw(word()),
        ("allow", []) => Request::Allow(None),
        ("allow", who) => {
            let who = Challengers::from_name(&who.concat().to_lowercase());
            Request::Allow(Some(who.context("`allow` takes anyone, accounts, following or nobody")?))
        }
        ("follow", &[name]) => Request::Follow(name.into()),
        ("unfollow", &[name]) => Request::Unfollow(name.into()),
        ("following", []) => Request::Following,
        ("find", &[prefix]) => Request::Find(prefix.into()),
        ("battles", []) => Request::Battles,
        ("battle", []) => Request::Battle(None),
        ("battle", number) => {
            Request::Battle(Some(number.join(" ").parse().ok().context("`battle` takes a number from `battles`")?))
        }
        ("park", []) => Request::Park,
        ("review", []) => Request::Review,
        ("tournaments", []) => Request::Tournaments,
        ("enter", _) => Request::Enter(code().context("`enter` takes a code, or a number from `tournaments`")?),
        ("leave", _) => Request::Leave(code()),
        ("standings", _) => Request::Standings(code()),
        ("challenge" | "accept" | "decline" | "withdraw" | "follow" | "unfollow" | "find", _) => {
            bail!("`{verb}` takes one name")
        }
        ("lobby" | "challenges" | "following" | "battles" | "park" | "review" | "tournaments", _) => {
            bail!("`{verb}` takes nothing more")
        }
        _ => return Ok(None),
    }))
}

pub fn read_days(text: &str) -> anyhow::Result<Days> {
    Days::try_from(text.parse::<u8>().unwrap_or(0)).map_err(anyhow::Error::msg)
}

/// The kind of battle that is wanted, from words in any order or from the command line.
#[derive(Default)]
pub struct Terms {
    pub rules: Vec<RulesSpec>,
    pub days: Option<Days>,
    pub level: Option<Level>,
    pub listed: bool,
    pub or_casual: bool,
}

impl Terms {
    fn read(words: &[&str]) -> anyhow::Result<Terms> {
        let mut terms = Terms::default();
        for word in words.iter().map(|word| word.to_lowercase()) {
            match (word.as_str(), Level::from_name(&word)) {
                (_, Some(level)) => terms.level = Some(level),
                ("or" | "day" | "days", _) => {}
                ("listed", _) => terms.listed = true,
                ("casual" | "or-casual", _) => terms.or_casual = true,
                (number, _) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                    terms.days = Some(read_days(number)?);
                }
                (name, _) => {
                    let unknown = || format!("{name:?} is none of {}", rules_argument::names(Preset::ALL));
                    terms.rules.push(rules_argument::read(name).ok().with_context(unknown)?);
                }
            }
        }
        Ok(terms)
    }

    pub fn search(mut self, rated: bool) -> anyhow::Result<Request> {
        let queue = |rules: RulesSpec| {
            let preset = Preset::RANKED.iter().copied().find(|&preset| RulesSpec::from(preset) == rules);
            preset.with_context(|| format!("a queue's rules must be among {}", rules_argument::names(Preset::RANKED)))
        };
        let queues: Vec<_> = self.rules.drain(..).map(queue).collect::<Result<_, _>>()?;
        let mut ticket = match queues[..] {
            [] => QueueJoin::new(Preset::Classic.name()),
            [only] => QueueJoin::new(only.name()),
            _ => QueueJoin::any_of(queues.iter().map(|preset| preset.name())),
        };
        ticket.rated = Some(rated);
        ticket.or_casual = (rated && std::mem::take(&mut self.or_casual)).then_some(true);
        self.finish(Request::Search(ticket))
    }

    pub fn computer(mut self) -> anyhow::Result<Request> {
        let request = Request::Computer { level: self.level.take().unwrap_or(Level::Medium), rules: self.rules.pop() };
        self.finish(request)
    }

    pub fn host(mut self) -> anyhow::Result<Request> {
        let mut room = RoomCreate::new();
        room.rules = self.rules.pop();
        room.days = self.days.take();
        room.listed = std::mem::take(&mut self.listed).then_some(true);
        self.finish(Request::Host(room))
    }

    pub fn challenge(mut self, name: &str) -> anyhow::Result<Request> {
        let request = Request::Challenge { name: name.into(), rules: self.rules.pop(), days: self.days.take() };
        self.finish(request)
    }

    /// Refuses whatever the request has not taken, which would otherwise be ignored unseen.
    fn finish(self, request: Request) -> anyhow::Result<Request> {
        ensure!(self.rules.is_empty(), "only a queue takes several rule sets");
        ensure!(self.days.is_none(), "only a room or a challenge takes days");
        ensure!(self.level.is_none(), "only the computer has a level");
        ensure!(!self.listed, "only a room can be listed");
        ensure!(!self.or_casual, "only a ranked search can be `or casual`");
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_come_in_any_order_and_a_name_keeps_its_case() {
        let mut ticket = QueueJoin::any_of(["salvo", "ten_ships"]);
        (ticket.rated, ticket.or_casual) = (Some(true), Some(true));
        assert_eq!(read("Ranked salvo, Ten-Ships or casual").unwrap(), Some(Request::Search(ticket)));

        let (rules, days) = (Some(Preset::Salvo.into()), read_days("3").ok());
        let challenge = Request::Challenge { name: "İpek".into(), rules, days };
        assert_eq!(read("challenge İpek 3 days salvo").unwrap(), Some(challenge));
    }

    #[test]
    fn a_move_is_no_request() {
        for line in ["", "b7", "bomber b7", "say thanks", "quit"] {
            assert_eq!(read(line).unwrap(), None);
        }
    }

    #[test]
    fn a_fault_is_named() {
        for (line, cause) in [
            ("challenge", "takes one name"),
            ("challenge Bo 2 days", "1, 3 or 7"),
            ("challenge Bo listed", "only a room"),
            ("host classic salvo", "only a queue"),
            ("ranked boxed", "classic, ten_ships, salvo, advanced"),
            ("casual 3 days", "a room or a challenge"),
            ("casual or casual", "only a ranked search"),
            ("computer tough", "\"tough\" is none of"),
            ("battle -1", "a number"),
            ("enter", "a code, or a number"),
            ("allow all", "anyone, accounts"),
        ] {
            let error = read(line).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }
}
