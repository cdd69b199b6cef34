//! A signed-in socket's loop.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Instant};

use deepsix_protocol::{Activity, ChallengeId, ClientMessage, ErrorCode, MatchId, ServerMessage, UnixMs};
use deepsix_rules::Seat;
use tokio_tungstenite::tungstenite::Message;

use super::{
    Context,
    connection::{Connection, Disconnect},
    open_matches::OpenMatch,
    rematch_watches::RematchWatches,
};
use crate::{
    accounts::TOUCH_EVERY_MS,
    api::{Admission, Services},
    base::{
        Refusal, SteadyMs,
        limits::{Address, Share, SocketRateLimit},
        metrics::{Counted, MOVE_TIME, SOCKETS},
    },
    bus::{EntrySummary, Mailbox, Member, Notice, Subscription},
    matches::Route,
};

/// So that one late pong doesn't keep a searcher from being paired.
const PINGS_IN_A_SEARCHERS_SILENCE: i64 = 3;

pub struct Session {
    pub(super) services: Arc<Services>,
    pub(super) admission: Arc<Admission>,
    pub(super) from: Address,
    pub(super) share: Share,
    pub(super) mailbox: Arc<Mailbox>,
    pub(super) route: Route,
    pub(super) move_time: metrics::Histogram,
    pub(super) next_free_watch: SteadyMs,
    /// It asked for the pushes of all its player's parked matches.
    pub(super) wants_parked: bool,
    // What the client has been told.
    pub(super) open_matches: Vec<OpenMatch>,
    pub(super) rematch_watches: RematchWatches,
    pub(super) offers: Vec<(MatchId, Seat)>,
    pub(super) challenges: Vec<ChallengeId>,
    /// Latest first, each with the version of its tournament.
    pub(super) entries: Vec<(EntrySummary, i64)>,
    pub(super) activity_version: i64,
    pub(super) activity_match: Option<MatchId>,
    pub(super) ended_before_hello: Option<MatchId>,
    /// The latest match that it watched after its end, and so doesn't follow.
    pub(super) watched_ended: Option<MatchId>,
    pub(super) notices_told_until: UnixMs,
    /// The announcement's time, and the pause.
    pub(super) site_told: (Option<UnixMs>, bool),

    subscription: Subscription,
    commands: SocketRateLimit,
    is_searching: bool,
    next_ping: SteadyMs,
    /// When the loop's alarm is set for.
    alarm_at: SteadyMs,
    token_checked: SteadyMs,
    playing: Option<Member>,
    _online: Member,
    _counted: Counted,
}

impl Session {
    pub fn new(
        Context { services, admission, from }: Context,
        mailbox: Arc<Mailbox>,
        subscription: Subscription,
        wants_parked: bool,
    ) -> Session {
        let now = admission.clock.steady();
        Session {
            from,
            share: Share::of(from),
            playing: None,
            _online: services.bus.online.join(mailbox.player),
            mailbox,
            wants_parked,
            route: Route::default(),
            move_time: metrics::histogram!(MOVE_TIME),
            next_free_watch: now,
            open_matches: Vec::new(),
            rematch_watches: RematchWatches::default(),
            offers: Vec::new(),
            challenges: Vec::new(),
            entries: Vec::new(),
            activity_version: 0,
            activity_match: None,
            ended_before_hello: None,
            watched_ended: None,
            notices_told_until: 0,
            site_told: (None, false),
            subscription,
            commands: SocketRateLimit::new(admission.commands, &admission.clock),
            is_searching: false,
            alarm_at: SteadyMs::MAX,
            // Staggered: sockets that opened together would otherwise be pinged together for ever.
            next_ping: now + rand::random_range(1..=admission.limits.ping_interval.milliseconds()),
            token_checked: now,
            _counted: Counted::new(SOCKETS),
            services,
            admission,
        }
    }

    pub async fn run(&mut self, connection: &mut Connection) -> Result<Infallible, Disconnect> {
        let clock = self.admission.clock.clone();
        let mut alarm = pin!(clock.sleep_until_steady(self.next_ping));
        loop {
            connection.flush().await?;
            if self.next_ping < self.alarm_at {
                self.alarm_at = self.next_ping;
                alarm.set(clock.sleep_until_steady(self.alarm_at));
            }
            tokio::select! {
                () = self.mailbox.filled() => self.pass_on_waiting(connection).await?,
                message = connection.read() => self.hear(connection, message?).await?,
                () = &mut alarm => {
                    self.alarm_at = Box::pin(self.keep_alive(connection)).await?;
                    alarm.set(clock.sleep_until_steady(self.alarm_at));
                }
            }
        }
    }

    async fn pass_on_waiting(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        while !self.mailbox.has_overflowed() {
            match self.mailbox.pop() {
                Some(notice) => self.pass_on(connection, &notice).await?,
                None => return Ok(()),
            }
        }
        Err(Disconnect::TOO_SLOW)
    }

    async fn hear(&mut self, connection: &mut Connection, message: Message) -> Result<(), Disconnect> {
        self.mailbox.note_heard(self.admission.clock.steady());
        let started = Instant::now();
        let (id, command) = match message {
            Message::Text(text) => match ClientMessage::parse(&text) {
                Ok(message) => (message.id, Ok(message.command)),
                Err(refusal) => (refusal.id, Err(refusal.fault)),
            },
            Message::Binary(_) => (None, Err(Refusal::BinaryFrame.into())),
            _ => return Ok(()),
        };
        let allowed = self.commands.check("commands");
        if allowed.is_err() {
            connection.check_flood()?;
        }
        let outcome = match allowed.and(command) {
            Ok(command) => self.execute(connection, command, started).await?,
            Err(fault) => Err(fault),
        };
        // A move's own events are waiting by now, and go out in one write with its reply.
        self.pass_on_waiting(connection).await?;
        match outcome {
            Ok(reply) => connection.push(&ServerMessage::new_ok(id, reply)).await,
            Err(fault) => {
                tracing::debug!(player = %self.mailbox.player, code = %fault.code, "refused a command");
                connection.refuse(id, fault).await
            }
        }
    }

    pub(super) fn note_activity(&mut self, activity: Option<&Activity>) {
        self.activity_match = activity.and_then(Activity::match_id);
        self.playing = self.activity_match.map(|_| self.services.bus.playing.join(self.mailbox.player));
        self.is_searching = matches!(activity, Some(Activity::Queue { .. }));
        self.next_ping = self.next_ping.min(self.admission.clock.steady() + self.ping_interval_ms());
    }

    fn ping_interval_ms(&self) -> i64 {
        let limits = &self.admission.limits;
        let usual = limits.ping_interval.milliseconds();
        let searchers = (limits.searcher_silence.milliseconds() / PINGS_IN_A_SEARCHERS_SILENCE).max(1);
        if self.is_searching { usual.min(searchers) } else { usual }
    }

    /// Pings if it is time to, and returns when to look again.
    async fn keep_alive(&mut self, connection: &mut Connection) -> Result<SteadyMs, Disconnect> {
        let now = self.admission.clock.steady();
        let silent_at = self.mailbox.last_heard() + self.admission.limits.silence_timeout.milliseconds();
        if now >= silent_at {
            return Err(Disconnect::SILENT);
        }
        if now >= self.next_ping {
            self.next_ping = now + self.ping_interval_ms();
            connection.write(Message::Ping(Default::default())).await?;
            // A node that dies says nothing of its players.
            self.refresh_presence(connection).await?;
        }
        // An open socket is a use of its token.
        if now - self.token_checked >= TOUCH_EVERY_MS {
            self.token_checked = now;
            let caller = self.services.accounts.authenticate(self.mailbox.token).await;
            if caller.is_err_and(|fault| fault.code != ErrorCode::Unavailable) {
                return Err(Disconnect::REVOKED);
            }
        }
        Ok(self.next_ping.min(silent_at))
    }

    /// Tells others that this socket has gone, and ends the ticket if it was the player's last.
    pub async fn leave(self: Box<Self>, end: Disconnect) {
        let Session { services, admission, mailbox, mut open_matches, subscription, activity_match, .. } = *self;
        open_matches.retain(|open| open.is_own_and_live(mailbox.player));
        let silent_for_ms = if end == Disconnect::HungUp { 0 } else { admission.clock.steady() - mailbox.last_heard() };
        for open in open_matches.iter().filter(|open| !open.started && Some(open.id) == activity_match) {
            // Without it, the player counts as gone and silent from the start.
            let _ = services.matches.note_departure(mailbox.player, open.id, silent_for_ms).await;
        }
        subscription.leave().await;
        for open in open_matches {
            services.bus.publish_to_viewers(open.id, open.people, Notice::Presence { match_id: open.id });
        }
        // A failure has been logged, and a sweep ends the ticket instead.
        let _ = services.lobby.socket_closed(mailbox.player).await;
    }
}
