//! From an open socket to a session that has caught up.

use deepsix_protocol::{ClientMessage, Command, ErrorCode, Fault, ServerMessage, Welcome, close};
use tokio_tungstenite::tungstenite::Message;

use super::{
    Context,
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::{
    accounts::hash_token,
    base::Refusal,
    bus::{LiveSeq, Mailbox, Notice, Topic},
};

const FAILED_HELLO: Disconnect = Disconnect::Close(close::POLICY, "the hello failed");

pub async fn greet(connection: &mut Connection, context: Box<Context>) -> Result<Box<Session>, Disconnect> {
    let Context { services, admission, .. } = &*context;
    let limits = &admission.limits;
    let hello = tokio::select! {
        first = first_message(connection) => first?,
        () = admission.clock.sleep_until_steady(admission.clock.steady() + limits.hello_timeout.milliseconds()) => None,
    };
    let id = hello.as_ref().and_then(|hello| hello.id.clone());
    let admit = async {
        let Some(Command::Hello(hello)) = hello.map(|hello| hello.command) else {
            return Err(Fault::from(Refusal::NoHello(limits.hello_timeout)));
        };
        let caller = services.accounts.authenticate(hash_token(&hello.token)).await?;
        let mailbox =
            Mailbox::new(caller.id(), caller.token, limits.socket_outbox.get() as usize, admission.clock.steady());
        let most = limits.sockets_per_player.get() as usize;
        let subscription = services.bus.subscribe(Topic::Player(caller.id()), &mailbox, most).await?;
        let subscription = subscription.ok_or(Refusal::TooManySockets)?;
        Ok(Session::new(Context::clone(&context), mailbox, subscription, hello.parked == Some(true)))
    };
    let (fault, end) = match admit.await {
        Ok(session) => return Ok(Box::new(session)),
        Err(fault) if fault.code == ErrorCode::Unavailable => (fault, Disconnect::RESTART),
        Err(fault) if fault.code == ErrorCode::RateLimited => {
            (fault, Disconnect::Close(close::TRY_LATER, "too many sockets"))
        }
        Err(mut fault) => {
            fault.code = ErrorCode::Unauthorized;
            (fault, FAILED_HELLO)
        }
    };
    connection.refuse(id, fault).await?;
    Err(end)
}

async fn first_message(connection: &mut Connection) -> Result<Option<ClientMessage>, Disconnect> {
    loop {
        match connection.read().await? {
            Message::Text(text) => return Ok(ClientMessage::parse(&text).ok()),
            // Flushing the pong keeps a peer that pings and never reads from filling the write buffer.
            Message::Ping(_) | Message::Pong(_) => connection.flush().await?,
            _ => return Ok(None),
        }
    }
}

impl Session {
    /// Reads the store only now that it is subscribed, so that nothing falls between the two.
    pub async fn welcome(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let Some(state) = self.services.accounts.state_unless_revoked(self.mailbox.player, self.mailbox.token).await?
        else {
            connection.refuse(None, Refusal::BadToken.into()).await?;
            return Err(FAILED_HELLO);
        };
        let live = match state.current_match() {
            Some(id) => Some((id, self.services.matches.backlog(id, 0, self.mailbox.player).await?)),
            None => None,
        };
        self.activity_version = state.version;
        self.ended_before_hello = state.last_match;
        let activity = state.shown_activity();
        self.note_activity(activity.as_ref());
        let seq = live.as_ref().map(|(_, backlog)| backlog.seq);
        // A client that assumes one match takes a new `last_match` for the end of its own.
        let last_match = if self.wants_parked { state.latest_ended_match() } else { state.last_match };
        let welcome = Welcome::new(state.player, activity, self.admission.clock.now(), seq, last_match);
        connection.push(&ServerMessage::Welcome(welcome)).await?;
        if let Some((match_id, backlog)) = live {
            self.send_and_follow(connection, match_id, &backlog).await?;
            self.push_presence(connection, match_id).await?;
            self.services.bus.publish_to_viewers(match_id, backlog.people, Notice::Presence { match_id });
        }
        if let Some(newest) = state.newest_notice {
            self.push_unseen(connection, newest).await?;
        }
        self.push_site_status(connection).await?;
        self.reread_offers(connection).await?;
        self.reread_challenges(connection).await?;
        self.reread_entries(connection).await?;
        if self.wants_parked && state.parked > 0 {
            let live = self.services.matches.participations(self.mailbox.player).await?;
            self.follow_parked(connection, live.iter().map(LiveSeq::from)).await?;
        }
        Ok(())
    }
}
