//! The loop between the keyboard and the session.

mod battles;
mod challenges;
mod leaving;
mod notices;
mod people;
mod prompt;
mod screen;
mod seeking;
mod tournaments;
mod updates;

use std::{collections::HashMap, pin::pin, time::Duration};

use anyhow::Context;
use console::style;
use deepsix_client::{Api, Error, Owed, Session, Update};
use deepsix_protocol::{
    Activity, Announcement, Challenge, ChallengeId, Command, ErrorCode, MatchId, Reply, UnixMs,
    command::{Rematch, Say},
};
pub use leaving::LEAVE_TIMEOUT;
use screen::Screen;
use tokio::{select, time::timeout};
use tournaments::Tournaments;

use super::{
    actions::{self, Action},
    input::{self, Input},
    listings, refusals,
    request::{self, Request},
    terminal::{Terminal, printable},
};

const SLOW_REPLY: Duration = Duration::from_secs(2);

pub struct Game {
    api: Api,
    session: Session,
    terminal: Terminal,
    /// The match that is shown, and that moves are for.
    screen: Option<Screen>,
    /// The battle that the player was taken from, and returns to.
    interrupted: Option<MatchId>,
    /// The latest match to end on the screen, which `rematch` and `review` are for.
    finished: Option<MatchId>,
    /// The matches as `battles` last numbered them.
    listed_battles: Vec<MatchId>,
    /// The challenges as `challenges` last numbered them.
    listed_challenges: Vec<ChallengeId>,
    /// The standing challenges that the player has been told of, to name the other side when one closes.
    told_challenges: HashMap<ChallengeId, Challenge>,
    /// Whether the player has a ticket or a room from which a battle may start at any moment. The activity can't
    /// tell: it lags behind a reply, and is empty while a ticket is being taken again.
    is_seeking: bool,
    /// The standing challenges without days that were made here.
    asked: Vec<ChallengeId>,
    tournaments: Tournaments,
    /// Whether the battles and challenges from before have all arrived. What comes after is news.
    has_arrived: bool,
    /// Whether the player has been told that the connection is broken.
    disconnected: bool,
    /// The `time` of the last notice shown.
    last_notice: Option<UnixMs>,
    told_announcement: Option<Announcement>,
    told_of_pause: bool,
    leaving: bool,
}

impl Game {
    pub fn new(api: Api, session: Session) -> Game {
        Game {
            api,
            session,
            terminal: Terminal::new(),
            screen: None,
            interrupted: None,
            finished: None,
            listed_battles: Vec::new(),
            listed_challenges: Vec::new(),
            told_challenges: HashMap::new(),
            is_seeking: false,
            asked: Vec::new(),
            tournaments: Tournaments::default(),
            has_arrived: false,
            disconnected: false,
            last_notice: None,
            told_announcement: None,
            told_of_pause: false,
            leaving: false,
        }
    }

    pub async fn play(mut self, opening: Vec<Request>) -> anyhow::Result<()> {
        let interrupted = self.terminal.interrupted();
        let played = select! {
            played = self.run(opening) => played,
            () = interrupted => Ok(()),
        };
        self.terminal.stop_editing().await;
        // The server takes nothing more from them, and there is no returning to speak of.
        if played.as_ref().is_err_and(|error| refusals::ban_in(error).is_some()) {
            return played;
        }
        played.and(self.leave().await)
    }

    async fn run(&mut self, opening: Vec<Request>) -> anyhow::Result<()> {
        self.arrive(opening).await?;
        while !self.leaving {
            self.finish_reloading()?;
            self.report_tournaments().await?;
            let listening = self.prompt()? || self.terminal.is_interactive;
            select! {
                biased;
                update = self.session.next() => self.show(update?)?,
                line = self.terminal.read(), if listening => self.handle_line(line.as_deref().unwrap_or("quit")).await?,
            }
        }
        Ok(())
    }

    /// Takes in where the player left off, and then does what the command line asks, as far as that allows.
    async fn arrive(&mut self, mut opening: Vec<Request>) -> anyhow::Result<()> {
        self.say(&format!("Playing as {}. Type `help` for help.", listings::name(self.session.player())))?;
        let keeps_busy = |activity: &Activity| !matches!(activity, Activity::Room { days: Some(_), .. });
        if let Some(activity) = self.session.activity().cloned().filter(keeps_busy) {
            self.say("Carrying on where you left off.")?;
            self.show_activity(&activity)?;
            opening.retain(|request| !request.needs_a_free_player());
        }
        loop {
            match self.session.next().await? {
                Update::CaughtUp => break,
                update => self.show(update)?,
            }
        }
        self.has_arrived = true;
        if !opening.contains(&Request::Battles) {
            self.mention_battles()?;
        }
        for request in opening {
            self.carry_out(request).await?;
        }
        Ok(())
    }

    /// A mistake is explained, and play goes on.
    async fn handle_line(&mut self, line: &str) -> anyhow::Result<()> {
        let outcome = match request::read(line) {
            Ok(Some(request)) => self.carry_out(request).await,
            Ok(None) => self.act(line).await,
            Err(mistake) => Err(mistake),
        };
        let Err(error) = outcome else { return Ok(()) };
        let text = match error.downcast_ref::<Error>() {
            Some(refusal) if refusal.ban().is_some() => return Err(error),
            // The update that follows a dropped move explains it.
            Some(Error::Rewound) => return Ok(()),
            Some(Error::Refused(fault)) if fault.code == ErrorCode::StaleStep => "that came too late".into(),
            Some(Error::Refused(fault)) => fault.message.clone(),
            _ => format!("{error:#}"),
        };
        self.say(&style(printable(&text)).red().to_string())
    }

    async fn carry_out(&mut self, request: Request) -> anyhow::Result<()> {
        match request {
            Request::Lobby => self.show_lobby().await,
            Request::Search(ticket) => self.search(ticket).await,
            Request::Computer { level, rules } if !self.awaits_opponent() => self.play_computer(level, rules).await,
            Request::Computer { level, rules } | Request::Meanwhile { level, rules } => {
                self.play_meanwhile(level, rules).await
            }
            Request::Host(room) => self.host(room).await,
            Request::Join(code) => self.join(code).await,
            Request::Cancel(Some(code)) => self.close_room(&code).await,
            Request::Cancel(None) => self.stop_waiting().await,
            Request::Challenge { name, rules, days } => self.challenge(&name, rules, days).await,
            Request::Challenges => self.list_challenges(),
            Request::Accept(which) => self.accept(which.as_deref()).await,
            Request::Decline(which) => self.decline(which.as_deref()).await,
            Request::Withdraw(which) => self.withdraw(which.as_deref()).await,
            Request::Allow(who) => self.allow(who).await,
            Request::Follow(name) => self.follow(&name).await,
            Request::Unfollow(name) => self.unfollow(&name).await,
            Request::Following => self.list_followed().await,
            Request::Find(prefix) => self.find(&prefix).await,
            Request::Battles => self.list_battles().await,
            Request::Battle(number) => self.go_on_with(number).await,
            Request::Park => self.park().await,
            Request::Review => self.review().await,
            Request::Tournaments => self.list_tournaments().await,
            Request::Enter(which) => self.enter_tournament(&which).await,
            Request::Leave(which) => self.leave_tournament(which.as_deref()).await,
            Request::Standings(which) => self.show_standings(which.as_deref()).await,
        }
    }

    /// A line that is for the battle on the screen, or for the program.
    async fn act(&mut self, line: &str) -> anyhow::Result<()> {
        let placing = self.view().is_some_and(|(view, _)| matches!(view.owed(), Some(Owed::Layout { .. })));
        let faces_computer = self.view().is_some_and(|(view, seat)| view.player(seat.other()).level.is_some());
        match (input::read(line, placing)?, self.finished) {
            (Input::Quit, _) => self.leaving = true,
            (Input::Help, _) => self.say(&format!("{}\n{}", request::HELP, input::HELP))?,
            (Input::Enter, _) if self.screen.is_none() => {}
            // The screen may have gone back to another battle since.
            (Input::Rematch, Some(id)) => drop(self.send(Rematch::new(id)).await?),
            (Input::Say(phrase), Some(id)) if faces_computer => drop(self.send(Say::new(id, phrase)).await?),
            (input, _) => {
                let shown = self.screen.as_mut().and_then(|screen| Some((self.session.view(screen.id)?, screen)));
                let (view, screen) = shown.context("there is no match yet: `help` says how to find one")?;
                match actions::interpret(input, view, screen.draft.as_ref())? {
                    Action::Send(command) => drop(self.send(command).await?),
                    Action::Arrange(layout) => (screen.draft, screen.drawn_for) = (Some(layout), None),
                    Action::Redraw => screen.drawn_for = None,
                }
            }
        }
        Ok(())
    }

    /// The session waits for as long as the server is away, which must not look like a hang.
    async fn send(&mut self, command: impl Into<Command>) -> anyhow::Result<Reply> {
        let mut sending = pin!(self.session.send(command));
        if let Ok(outcome) = timeout(SLOW_REPLY, &mut sending).await {
            return Ok(outcome?);
        }
        self.terminal.print("Waiting for the server. Ctrl-C gives up.")?;
        Ok(sending.await?)
    }

    fn say(&mut self, text: &str) -> anyhow::Result<()> {
        Ok(self.terminal.print(text)?)
    }

    fn awaits_opponent(&self) -> bool {
        self.is_seeking || !self.asked.is_empty()
    }
}
