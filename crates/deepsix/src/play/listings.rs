//! Puts the lobby, battles, challenges and players into words.

use deepsix_protocol::{
    Challenge, Challengers, Player, PlayerId, UnixMs,
    http::{Followed, FoundPlayers, Lobby, OwnMatch, OwnMatches, Queue, Room},
};
use deepsix_rules::{Preset, Rules};

use super::{actions::counted, standings, terminal::printable};

/// No server's default limits allow a longer list.
const MOST_LINES: usize = 200;

pub fn name(player: &Player) -> String {
    printable(&player.name)
}

/// Like `salvo, 3 days a move`.
pub fn terms(rules: &Rules, days: Option<u8>) -> String {
    let preset = Preset::ALL.iter().find(|preset| {
        let mut known = preset.rules();
        known.timer = rules.timer;
        known == *rules
    });
    let kind = preset.map_or_else(|| format!("own rules on {0}×{0}", rules.grid), ToString::to_string);
    match (days, rules.timer) {
        (Some(days), _) => format!("{kind}, {} a move", counted(days.into(), "day")),
        (_, Some(seconds)) => format!("{kind}, {seconds} seconds a move"),
        _ => format!("{kind}, no timer"),
    }
}

/// `None` if there are no lines.
pub fn section(title: &str, lines: impl IntoIterator<Item = String>) -> Option<String> {
    let lines: String = lines.into_iter().take(MOST_LINES).map(|line| format!("\n  {}", printable(&line))).collect();
    (!lines.is_empty()).then(|| format!("{title}{lines}"))
}

pub fn joined<const N: usize>(sections: [Option<String>; N]) -> String {
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub fn lobby(lobby: &Lobby, now: UnixMs) -> String {
    let queue = |queue: &Queue| {
        format!("{} in {} {}", queue.waiting, if queue.rated { "ranked" } else { "casual" }, queue.ruleset)
    };
    let room = |room: &Room| format!("{}  {}: {}", room.code, room.host.name, terms(&room.rules, room.days));
    let battles = lobby.matches.iter().map(|battle| {
        let [one, other] = battle.players.each_ref().map(|seated| {
            let rating = seated.rating.map(|rating| format!(" ({rating:.0})")).unwrap_or_default();
            format!("{}{rating}", seated.player.name)
        });
        format!("{one} against {other}: {}", terms(&battle.rules, None))
    });
    let waiting = section("Waiting:", lobby.queues.iter().filter(|queue| queue.waiting > 0).map(queue));
    joined([
        Some(format!("{} online, {} playing.", lobby.online, lobby.playing)),
        waiting.or_else(|| Some("Nobody is waiting in a queue.".into())),
        section("Rooms, to `join` by code:", lobby.rooms.iter().map(room)),
        section("Ranked battles under way:", battles),
        section("Tournaments, to `enter` by code:", lobby.tournaments.iter().map(|each| standings::summary(each, now))),
    ])
}

pub fn battles(own: &OwnMatches, me: PlayerId) -> String {
    let battle = |(number, own): (usize, &OwnMatch)| {
        let opponent = own.summary.players.iter().map(|seated| &seated.player).find(|player| player.id != me);
        let opponent = opponent.map_or("Pass-and-play", |player| &player.name);
        let turn = if own.your_move { "your move" } else { "their move" };
        format!("{number}. {opponent}, {turn}: {}", terms(&own.summary.rules, own.summary.days))
    };
    let room = |room: &Room| format!("{}  {}", room.code, terms(&room.rules, room.days));
    let battles = section("Your battles, of which `battle 1` opens the first:", (1..).zip(&own.matches).map(battle));
    joined([
        battles.or_else(|| Some("You have no battles under way.".into())),
        section("Your rooms, to `cancel` by code:", own.rooms.iter().map(room)),
    ])
}

pub fn challenges(challenges: &[Challenge], me: PlayerId) -> String {
    let line = |(number, challenge): (usize, &Challenge)| {
        let (way, other) = if challenge.to.id == me { ("from", &challenge.from) } else { ("to", &challenge.to) };
        format!("{number}. {way} {}: {}", other.name, terms(&challenge.rules, challenge.days))
    };
    let title = "Challenges, to `accept`, `decline` or `withdraw` by name or number:";
    section(title, (1..).zip(challenges).map(line)).unwrap_or_else(|| "There are no challenges.".into())
}

/// Those who are online come first.
pub fn following(mut followed: Vec<Followed>) -> String {
    followed.sort_by_key(|each| !each.online);
    let line = |each: &Followed| format!("{} is {}", each.player.name, if each.online { "online" } else { "away" });
    section("You follow:", followed.iter().map(line)).unwrap_or_else(|| "You follow nobody yet.".into())
}

pub fn found(found: &FoundPlayers) -> String {
    let names = found.players.iter().map(|player| player.name.clone());
    let more = found.next.as_ref().map(|_| "and more: type more of the name".into());
    section("Players:", names.chain(more)).unwrap_or_else(|| "No account's name starts so.".into())
}

pub fn challengers(who: Challengers) -> &'static str {
    match who {
        Challengers::Anyone => "Anyone may challenge you.",
        Challengers::Accounts => "Only accounts may challenge you.",
        Challengers::Following => "Only those whom you follow may challenge you.",
        _ => "Nobody may challenge you.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_servers_words_steer_no_terminal_and_forge_no_line() {
        let host = Player::new(PlayerId::random(), "a\x1b[2J\nb".into(), false, false);
        let room = Room::new("\x07".into(), host, Rules::default());
        let text = lobby(&Lobby::new(1, 0, vec![Queue::new("\r".into(), true, 1)], vec![room], Vec::new()), 0);
        assert_eq!(text.matches(char::is_control).collect::<String>(), "\n".repeat(4));
    }
}
