//! The driver for the conformance cases in `tests/conformance`, whose README says what it reads and writes.

use std::{io::stdin, time::Duration};

use deepsix_client::{
    Api, Cell, Error, GridView, MatchView, Owed, Session, Timing, Update,
    protocol::{
        ClientMessage, Command, ErrorCode, Event, Fault, MatchId, PlayerId, ServerMessage,
        command::{Fire, QueueJoin, Ready},
    },
    rules::{Board, Commitment, Layout, Rules, Salt, Seat, Shot},
};
use serde::Deserialize;
use serde_json::{Value, json};

type Failure = Box<dyn std::error::Error>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Layout { rules: Rules, layout: Value },
    Seal { r#match: MatchId, seat: Seat, layout: Layout, salt: Salt },
    Fold { r#match: MatchId, viewer: Option<PlayerId>, events: Vec<Event> },
    Play { server: String, token: String, quiet_ms: u64, answer_ms: u64 },
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Failure> {
    for line in stdin().lines() {
        println!("{}", answer(serde_json::from_str(&line?)?).await?);
    }
    Ok(())
}

async fn answer(request: Request) -> Result<Value, Failure> {
    Ok(match request {
        Request::Layout { rules, layout } => match canonical(&rules, layout) {
            Ok(layout) => json!({"canonical": layout}),
            Err(fault) => json!({"error": fault.code}),
        },
        Request::Seal { r#match, seat, layout, salt } => {
            json!({"commitment": Commitment::of(r#match.0, seat, &layout, &salt)})
        }
        Request::Fold { r#match, viewer, events } => {
            let mut events = events.into_iter();
            let mut view = MatchView::new(r#match, viewer, events.next().ok_or("there are no events")?)?;
            events.try_for_each(|event| view.apply(event))?;
            json!({"view": describe(&view)})
        }
        Request::Play { server, token, quiet_ms, answer_ms } => {
            let mut timing = Timing::default();
            timing.first_retry = Duration::from_millis(1);
            timing.quiet = Duration::from_millis(quiet_ms);
            timing.answer = Duration::from_millis(answer_ms);
            let mut session = Session::open_with(&Api::new(&server)?.with_token(token), timing).await?;
            let mut told = Vec::new();
            match play(&mut session, &mut told).await {
                Ok(view) => json!({"told": told, "view": view, "error": null}),
                Err(error) => json!({"told": told, "view": null, "error": error.code().ok_or(error)?}),
            }
        }
    })
}

/// A layout that a client might send need not even parse.
fn canonical(rules: &Rules, layout: Value) -> Result<Option<Layout>, Fault> {
    let ready = json!({"type": "ready", "match": MatchId::random(), "layout": layout});
    match ClientMessage::parse(&ready.to_string()).map_err(|refusal| refusal.fault)?.command {
        Command::Ready(Ready { layout: Some(layout), .. }) => Ok(Some(layout.validate(rules)?)),
        _ => Ok(None),
    }
}

/// Gives the match's last view, or nothing if it is gone.
async fn play(session: &mut Session, told: &mut Vec<Value>) -> Result<Option<Value>, Error> {
    if session.activity().is_none() {
        session.send(QueueJoin::new("classic")).await?;
    }
    let mut playing = None;
    let mut last_told = 0;
    loop {
        match session.next().await? {
            Update::Pushed(ServerMessage::Events { match_id, events, .. }) => {
                playing = Some(match_id);
                last_told = events.last().map_or(last_told, |event| event.seq);
                told.extend(events.iter().map(|event| json!(event.seq)));
            }
            Update::Rewound { gone, .. } => {
                last_told = 0;
                told.push(json!(if gone { "gone" } else { "rewound" }));
                if gone {
                    return Ok(None);
                }
            }
            _ => {}
        }
        while let Some(view) = playing.and_then(|id| session.view(id)).filter(|view| view.seq() == last_told) {
            let id = view.id();
            let command: Command = match session.owed(id) {
                _ if view.ending().is_some() => return Ok(Some(describe(view))),
                None => break,
                Some(Owed::Layout { .. }) => Ready::new(id).into(),
                Some(Owed::Shots { step, count, open, .. }) => {
                    Fire::new(id, step, open.squares().take(count).map(Shot::cannon).collect()).into()
                }
            };
            match session.send(command).await {
                // The match has moved on, and its events will say how.
                Ok(_) | Err(Error::Rewound) => {}
                Err(error) if matches!(error.code(), Some(ErrorCode::StaleStep | ErrorCode::WrongPhase)) => {}
                Err(error) => return Err(error),
            }
        }
    }
}

fn describe(view: &MatchView) -> Value {
    let owed = view.owed().map(|owed| match owed {
        Owed::Layout { .. } => json!("layout"),
        Owed::Shots { step, count, fuel, .. } => json!({"step": step, "shots": count, "fuel": fuel}),
    });
    let grids = Seat::BOTH.map(|seat| json!({"rows": rows(view.grid(seat)), "afloat": view.grid(seat).afloat()}));
    json!({"seq": view.seq(), "grids": grids, "owed": owed, "seals": view.ending().map(|_| view.verify().is_ok())})
}

fn rows(grid: &GridView) -> Vec<String> {
    let signs: Vec<_> = Board::full(grid.size()).squares().map(|square| sign(grid.cell(square))).collect();
    signs.chunks(grid.size().into()).map(String::from_iter).collect()
}

fn sign(cell: Cell) -> char {
    match cell {
        Cell::Open => '.',
        Cell::Ship => 'S',
        Cell::Mine => 'M',
        Cell::Miss => 'o',
        Cell::Marked => '-',
        Cell::Hit => 'x',
        Cell::Sunk => '#',
        Cell::Blast => '*',
        _ => '?',
    }
}
