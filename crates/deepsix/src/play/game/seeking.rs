//! Queues, rooms and the computer.

use anyhow::{Context, bail, ensure};
use deepsix_client::MatchView;
use deepsix_protocol::{
    Activity, Level, Mode, RoomCode,
    command::{BotStart, ChallengeCancel, QueueJoin, QueueLeave, RoomCancel, RoomCreate, RoomJoin},
};
use deepsix_rules::{RulesSpec, Seat};

use super::Game;
use crate::play::{listings, terminal::printable};

impl Game {
    pub(super) async fn show_lobby(&mut self) -> anyhow::Result<()> {
        let lobby = self.api.lobby().await?;
        self.say(&listings::lobby(&lobby, self.session.now()))?;
        self.say("Type `casual`, `ranked`, `challenge NAME` or `computer` to play.")
    }

    pub(super) async fn search(&mut self, ticket: QueueJoin) -> anyhow::Result<()> {
        let needs_account = ticket.rated == Some(true) && self.session.player().guest;
        ensure!(!needs_account, "ranked play needs an account: type `casual`, or start again with --name");
        self.make_way().await?;
        self.send(ticket).await?;
        self.is_seeking = true;
        Ok(())
    }

    pub(super) async fn host(&mut self, room: RoomCreate) -> anyhow::Result<()> {
        if room.days.is_none() {
            self.make_way().await?;
            self.send(room).await?;
            self.is_seeking = true;
            return Ok(());
        }
        self.check_can_return()?;
        // Without a code it has been joined already, and the battle announces itself.
        let Some(code) = self.send(room).await?.code else { return Ok(()) };
        self.say(&format!("Your room's code is {}. It stays open for a week, also if you quit.", printable(&code)))
    }

    pub(super) fn check_can_return(&self) -> anyhow::Result<()> {
        ensure!(!self.session.player().guest, "a guest can't come back to a battle of days: start again with --name");
        Ok(())
    }

    pub(super) async fn join(&mut self, code: String) -> anyhow::Result<()> {
        self.make_way().await?;
        let reply = self.send(RoomJoin::new(code)).await?;
        self.enter(reply.match_id)
    }

    pub(super) async fn play_computer(&mut self, level: Level, rules: Option<RulesSpec>) -> anyhow::Result<()> {
        let mut battle = BotStart::new(level);
        battle.rules = rules;
        let reply = self.send(battle).await?;
        self.enter(reply.match_id)
    }

    /// Goes on with a battle from an earlier wait if there is one, so that they don't pile up.
    pub(super) async fn play_meanwhile(&mut self, level: Level, rules: Option<RulesSpec>) -> anyhow::Result<()> {
        self.check_off_the_clock()?;
        let is_named = rules.is_some();
        let mut spec = rules.unwrap_or_default();
        // Only an untimed battle can be parked.
        spec.timer = Some(None);
        let wanted = spec.resolve()?;
        let fits = |view: &&MatchView| {
            (view.mode(), view.player(Seat::One).level) == (Mode::Bot, Some(level))
                && (!is_named || *view.rules() == wanted)
        };
        let earlier = self.session.parked().find(fits).map(MatchView::id);
        if let Some(id) = earlier {
            return self.open(id);
        }
        let mut battle = BotStart::new(level);
        battle.rules = Some(spec);
        battle.parked = Some(true);
        let id = self.send(battle).await?.match_id.context("the server named no match")?;
        self.open(id)
    }

    pub(super) async fn close_room(&mut self, typed: &str) -> anyhow::Result<()> {
        let code = RoomCode::parse(typed).context("a room's code has six characters")?.to_string();
        // The server answers `ok` to any code, which would hide a slip of the finger.
        let room = self.api.own_matches().await?.rooms.into_iter().find(|room| room.code == code);
        let room = room.context("you have no such room: `battles` lists them")?;
        let mut cancel = RoomCancel::new();
        cancel.code = Some(code);
        self.send(cancel).await?;
        self.is_seeking &= room.days.is_some();
        self.say("You close the room.")
    }

    pub(super) async fn stop_waiting(&mut self) -> anyhow::Result<()> {
        if matches!(self.session.activity(), Some(Activity::Room { days: None, .. })) {
            self.send(RoomCancel::new()).await?;
        } else if self.is_seeking {
            self.send(QueueLeave::new()).await?;
        } else if self.asked.is_empty() {
            bail!("you are not waiting for anyone; a room of days is closed by its code");
        }
        self.is_seeking = false;
        while let Some(id) = self.asked.pop() {
            self.send(ChallengeCancel::new(id)).await?;
        }
        self.say("You stop waiting.")
    }
}
