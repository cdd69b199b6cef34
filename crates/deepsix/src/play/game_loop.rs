//! The loop between the keyboard and the session.

use std::{pin::pin, time::Duration};

use anyhow::{Context, bail};
use console::style;
use deepsix_client::{Api, Error, MatchView, Owed, Session, Update};
use deepsix_protocol::{
    Activity, Command, ErrorCode, Event, EventKind, MatchId, Reply, ServerMessage, UnixMs,
    command::{Resign, RoomCancel},
};
use deepsix_rules::{Layout, Seat};
use tokio::{select, signal::ctrl_c, time::timeout};

use super::{
    actions::{self, Action, counted},
    draw,
    input::{self, Input},
    narrate,
    terminal::{Terminal, printable},
};

/// How long leaving waits for the server.
pub const LEAVE_TIMEOUT: Duration = Duration::from_secs(3);
const SLOW_REPLY: Duration = Duration::from_secs(2);
const REWOUND: &str = "The server has lost the latest moves, so the match goes on from what it has.";
const GONE: &str = "The server has lost this match.";

pub struct GameLoop {
    api: Api,
    session: Session,
    terminal: Terminal,
    /// The match on the screen, and the player's seat in it.
    current: Option<(MatchId, Seat)>,
    /// The `seq` up to which it has been put into words.
    narrated_seq: u32,
    /// A rewound match whose events are coming again. Only where they lead is shown.
    reloading: Option<MatchId>,
    /// The move that the grids were last drawn for.
    drawn_for: Option<Owed>,
    /// The fleet that Enter would seal.
    draft: Option<Layout>,
    /// Whether the player has been told that the connection is broken.
    disconnected: bool,
    /// The `time` of the last notice shown.
    last_notice: Option<UnixMs>,
    leaving: bool,
}

impl GameLoop {
    pub fn new(api: Api, session: Session) -> GameLoop {
        GameLoop {
            api,
            session,
            terminal: Terminal::new(),
            current: None,
            narrated_seq: 0,
            reloading: None,
            drawn_for: None,
            draft: None,
            disconnected: false,
            last_notice: None,
            leaving: false,
        }
    }

    pub async fn play(mut self, first_command: Command) -> anyhow::Result<()> {
        let played = select! {
            played = self.run(first_command) => played,
            _ = ctrl_c() => Ok(()),
        };
        if let Some(time) = self.last_notice {
            // If this fails, the player is told again next time.
            let _ = timeout(LEAVE_TIMEOUT, self.api.dismiss_notices(time)).await;
        }
        played.and(self.leave().await)
    }

    async fn run(&mut self, first_command: Command) -> anyhow::Result<()> {
        self.terminal
            .print(&format!("Playing as {}. Type `help` for help.", printable(&self.session.player().name)))?;
        match self.session.activity().cloned() {
            Some(activity) => {
                self.terminal.print("Carrying on where you left off.")?;
                self.show_activity(&activity)?;
            }
            None => drop(self.session.send(first_command).await?),
        }
        while !self.leaving {
            self.finish_reloading()?;
            let listening = self.prompt()? || self.terminal.is_interactive;
            select! {
                biased;
                update = self.session.next() => self.show(update?)?,
                line = self.terminal.read(), if listening => self.handle_line(line.as_deref().unwrap_or("quit")).await?,
            }
        }
        Ok(())
    }

    fn view(&self) -> Option<(&MatchView, Seat)> {
        let (id, seat) = self.current?;
        Some((self.session.view(id)?, seat))
    }

    /// Draws a rewound match once it is all there, unless the prompt or its end will.
    fn finish_reloading(&mut self) -> anyhow::Result<()> {
        let reloaded = |view: &MatchView| Some(view.id()) == self.reloading && view.seq() == self.narrated_seq;
        let Some((view, seat)) = self.view().filter(|(view, _)| reloaded(view)) else { return Ok(()) };
        if self.session.owed(view.id()).is_none() && view.ending().is_none() {
            if !self.session.is_caught_up() {
                return Ok(());
            }
            self.terminal.print(&draw::battle(view, seat))?;
        }
        self.reloading = None;
        Ok(())
    }

    /// Asks for the move that is owed, if there is one.
    fn prompt(&mut self) -> anyhow::Result<bool> {
        let Some((view, seat)) = self.view().filter(|(view, _)| view.seq() == self.narrated_seq) else {
            return Ok(false);
        };
        let Some(owed) = self.session.owed(view.id()) else {
            let is_computer = view.player(seat.other()).level.is_some();
            if self.terminal.is_interactive && self.session.is_caught_up() && view.ending().is_none() && !is_computer {
                let waiting = format!("Waiting for {}", narrate::name_of(view, seat.other()));
                self.terminal.prompt(&waiting)?;
            }
            return Ok(false);
        };
        let seconds = view.deadline().map(|deadline| (deadline.saturating_sub(self.session.now()) + 500).max(0) / 1000);
        let clock = seconds.map(|seconds| format!(" ({seconds} s)")).unwrap_or_default();
        let (picture, question) = match (owed, &self.draft) {
            (Owed::Shots { count, fuel, .. }, _) => {
                let fuel = if view.rules().advanced { format!(", with {fuel} fuel") } else { String::new() };
                (draw::battle(view, seat), format!("Fire at {}{fuel}", counted(count, "square")))
            }
            (_, Some(draft)) => (draw::fleet(draft, view.rules()), "Enter seals this fleet, or `shuffle`".into()),
            (_, None) => return Ok(false),
        };
        if self.drawn_for.replace(owed) != Some(owed) {
            self.terminal.print(&picture)?;
        }
        self.terminal.prompt(&(question + &clock))?;
        Ok(true)
    }

    fn show(&mut self, update: Update) -> anyhow::Result<()> {
        let name = |seat| self.view().map(|(view, _)| narrate::name_of(view, seat)).unwrap_or_default();
        let text = match update {
            Update::Pushed(ServerMessage::Events { match_id, events, .. }) => {
                return events.iter().try_for_each(|event| self.show_event(match_id, event));
            }
            Update::Pushed(ServerMessage::Activity { activity: Some(activity), .. }) => {
                return self.show_activity(&activity);
            }
            Update::Pushed(ServerMessage::Said { seat, phrase, .. }) => {
                format!("{}: \"{}\"", name(seat), phrase.name().replace('_', " "))
            }
            Update::Pushed(ServerMessage::RematchOffered { seat, .. }) => format!("{} offered a rematch.", name(seat)),
            Update::Pushed(ServerMessage::RematchWithdrawn { .. }) => "The rematch is off.".into(),
            Update::Pushed(ServerMessage::Refunded { ruleset, points, rating, time, .. }) => {
                self.last_notice = Some(time);
                let ruleset = printable(&ruleset);
                format!(
                    "You lost to a cheat, and have got {points:.0} points back. Your {ruleset} rating became {rating:.0}."
                )
            }
            Update::Disconnected { cause, .. } if !self.disconnected => {
                self.disconnected = true;
                format!("Reconnecting: {}.", printable(&cause.to_string()))
            }
            Update::Reconnected => {
                self.disconnected = false;
                "Connected again.".into()
            }
            Update::Rewound { match_id, gone, .. } => return self.show_rewind(match_id, gone),
            // A match that is not found has been reported as rewound.
            Update::NotRestored(fault) if fault.code != ErrorCode::NotFound => bail!(printable(&fault.message)),
            _ => return Ok(()),
        };
        Ok(self.terminal.print(&text)?)
    }

    fn show_rewind(&mut self, id: MatchId, gone: bool) -> anyhow::Result<()> {
        if !gone {
            self.reloading = Some(id);
            self.narrated_seq = 0;
            return Ok(self.terminal.print(REWOUND)?);
        }
        if self.current.take_if(|(current, _)| *current == id).is_none() {
            return Ok(());
        }
        // The player may be back in the room that the match came from.
        if self.session.activity().is_none() {
            bail!(GONE);
        }
        Ok(self.terminal.print(GONE)?)
    }

    fn show_activity(&mut self, activity: &Activity) -> anyhow::Result<()> {
        Ok(self.terminal.print(&printable(&match activity {
            Activity::Queue { ruleset, .. } => format!("Waiting for an opponent in {ruleset}."),
            Activity::Room { code, .. } => format!("Your room's code is {code}. Waiting for someone to join."),
            _ => return Ok(()),
        }))?)
    }

    fn show_event(&mut self, id: MatchId, event: &Event) -> anyhow::Result<()> {
        let Some((view, seat)) = self.session.view(id).and_then(|view| Some((view, view.seat()?))) else {
            return Ok(());
        };
        self.current = Some((id, seat));
        self.narrated_seq = event.seq;
        let is_told = self.reloading != Some(id) || matches!(event.kind, EventKind::Ended { .. });
        if is_told && let Some(text) = narrate::event(&event.kind, view, seat) {
            self.terminal.print(&text)?;
        }
        match event.kind {
            EventKind::Created { .. } => {
                self.draft = Some(Layout::random(view.rules(), &mut rand::rng())?);
                self.drawn_for = None;
            }
            EventKind::Ended { .. } => {
                if view.verify().context("the match does not agree with its seals")?.started {
                    self.terminal.print("The opponent's seal holds, and every result agrees with it.")?;
                }
                self.leaving = !self.terminal.is_interactive;
                if !self.leaving {
                    self.terminal.print("Type `rematch` or `quit`.")?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A mistake is explained, and play goes on.
    async fn handle_line(&mut self, line: &str) -> anyhow::Result<()> {
        let error_text = match self.interpret(line) {
            Ok(Some(command)) => match self.send(command).await? {
                // The update that follows a dropped move explains it.
                Ok(_) | Err(Error::Rewound) => return Ok(()),
                Err(Error::Refused(fault)) if fault.code == ErrorCode::StaleStep => "that came too late".into(),
                Err(Error::Refused(fault)) => fault.message,
                Err(error) => error.to_string(),
            },
            Ok(None) => return Ok(()),
            Err(mistake) => format!("{mistake:#}"),
        };
        Ok(self.terminal.print(&style(printable(&error_text)).red().to_string())?)
    }

    /// The session waits for as long as the server is away, which must not look like a hang.
    async fn send(&mut self, command: Command) -> anyhow::Result<Result<Reply, Error>> {
        let mut sending = pin!(self.session.send(command));
        if let Ok(outcome) = timeout(SLOW_REPLY, &mut sending).await {
            return Ok(outcome);
        }
        self.terminal.print("Waiting for the server. Ctrl-C gives up.")?;
        Ok(sending.await)
    }

    /// Carries out what needs no server, and gives the command for anything else.
    fn interpret(&mut self, line: &str) -> anyhow::Result<Option<Command>> {
        let placing = self.view().is_some_and(|(view, _)| matches!(view.owed(), Some(Owed::Layout { .. })));
        match input::read(line, placing)? {
            Input::Quit => self.leaving = true,
            Input::Help => self.terminal.print(input::HELP)?,
            input => {
                let (view, _) = self.view().context("there is no match yet: wait, or `quit`")?;
                match actions::interpret(input, view, self.draft.as_ref())? {
                    Action::Send(command) => return Ok(Some(command)),
                    Action::Arrange(layout) => {
                        self.draft = Some(layout);
                        self.drawn_for = None;
                    }
                    Action::Redraw => self.drawn_for = None,
                }
            }
        }
        Ok(None)
    }

    /// A guest can't come back, so nobody is left waiting for one.
    async fn leave(mut self) -> anyhow::Result<()> {
        let (last_command, text): (Option<Command>, _) = match (self.session.activity(), self.session.player().guest) {
            (Some(Activity::Room { .. }), _) => (Some(RoomCancel::new().into()), "You close the room."),
            (Some(activity), is_guest) => match activity.match_id().filter(|&id| !self.has_ended(id)) {
                Some(id) if is_guest => (Some(Resign::new(id).into()), "You resign."),
                Some(_) => (None, "The match goes on. Run this again to return to it."),
                None => (None, "Goodbye."),
            },
            (None, _) => (None, "Goodbye."),
        };
        if let Some(command) = last_command {
            let _unreachable = timeout(LEAVE_TIMEOUT, self.session.send(command)).await;
        }
        self.session.close().await;
        Ok(self.terminal.print(text)?)
    }

    fn has_ended(&self, id: MatchId) -> bool {
        self.session.view(id).is_some_and(|view| view.ending().is_some())
    }
}
