use deepsix_protocol::{
    Activity, Challenge, ChallengeId, ChallengeOutcome, EntrantStatus, MatchId, PlayerId, ServerMessage, Tournament,
    TournamentId, TournamentState, UnixMs,
};
use deepsix_rules::Seat;
use deepsix_store::{Participant, TokenHash};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tokio_tungstenite::tungstenite::Utf8Bytes;

/// Who a notice is for. A match's secrets go only to its players' own topics.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Player(PlayerId),
    Spectators(MatchId),
}

/// How much of what a topic's sockets have been told to compare with the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Moves,
    All,
}

/// News for sockets. Any notice may be lost, late or repeated; the store has the truth.
#[derive(Clone, Serialize, Deserialize)]
pub enum Notice {
    /// Records `first..=last`, as this topic's viewers may see them.
    Events {
        match_id: MatchId,
        people: [Option<PlayerId>; 2],
        first: u32,
        last: u32,
        /// The battle had started by then.
        started: bool,
        ended: bool,
        frame: Frame,
    },
    /// The store holds the match up to `seq`.
    Latest {
        match_id: MatchId,
        seq: u32,
    },
    /// One of the match's players may have come or gone.
    Presence {
        match_id: MatchId,
    },
    Activity {
        version: i64,
        activity: Option<Activity>,
    },
    Offer {
        match_id: MatchId,
        seat: Seat,
        state: OfferState,
    },
    /// The match has a rematch.
    Rematch {
        match_id: MatchId,
        rematch: MatchId,
    },
    Said {
        match_id: MatchId,
        frame: Frame,
    },
    /// The player has parked the match.
    Parked {
        match_id: MatchId,
    },
    Challenge(Box<Challenge>),
    ChallengeClosed {
        id: ChallengeId,
        outcome: ChallengeOutcome,
        match_id: Option<MatchId>,
    },
    /// These tokens' sockets must close; with `None`, all the player's.
    Revoked(Option<Vec<TokenHash>>),
    /// The player's standing offers in the store, for a socket to compare with what it has sent.
    Offers(Vec<(MatchId, Seat)>),
    /// Likewise, their challenges.
    Challenges(Vec<ChallengeId>),
    /// Likewise, their live matches.
    Live(Vec<LiveSeq>),
    /// Likewise, the tournaments that they are in.
    Entries(Vec<EntrySummary>),
    /// A tournament's state has changed, or the player's status in it.
    Entry(Box<TournamentEntry>),
    /// The time of the newest refund, warning or renaming that the player has not seen.
    Unseen(UnixMs),
    /// The site's status has changed.
    Site,
}

impl Notice {
    /// What makes up for its loss. `None` if the store doesn't hold it.
    pub(super) fn healed_by(&self) -> Option<Check> {
        match self {
            Notice::Presence { .. } | Notice::Said { .. } => None,
            Notice::Events { first: 2.., ended: false, .. } => Some(Check::Moves),
            _ => Some(Check::All),
        }
    }
}

/// How far the store has got with one of a player's live matches.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LiveSeq {
    pub match_id: MatchId,
    pub seq: u32,
    pub parked: bool,
}

impl From<&Participant> for LiveSeq {
    fn from(&Participant { match_id, seq, parked, .. }: &Participant) -> LiveSeq {
        LiveSeq { match_id, seq, parked }
    }
}

/// A tournament as of one version, and a player's status in it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TournamentEntry {
    pub tournament: Tournament,
    pub version: i64,
    pub status: EntrantStatus,
}

/// As much of one as a socket is told of each change to.
pub type EntrySummary = (TournamentId, TournamentState, EntrantStatus);

impl TournamentEntry {
    pub fn summary(&self) -> EntrySummary {
        (self.tournament.id, self.tournament.state, self.status)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum OfferState {
    Made,
    Withdrawn,
    Accepted,
}

/// A message serialised once, however many sockets it goes to.
#[derive(Clone)]
pub struct Frame(pub Utf8Bytes);

impl From<&ServerMessage> for Frame {
    fn from(message: &ServerMessage) -> Frame {
        let mut json = Vec::with_capacity(512);
        serde_json::to_writer(&mut json, message)
            .expect("the server builds no `Unknown`, which alone can't be written");
        Frame(json.try_into().expect("JSON is UTF-8"))
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Frame, D::Error> {
        String::deserialize(deserializer).map(|text| Frame(text.into()))
    }
}
