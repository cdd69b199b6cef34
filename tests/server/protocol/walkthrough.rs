//! Plays the frames of docs/clients.md against a server.

use std::collections::HashMap;

use deepsix_client::MatchView;

use crate::support::*;

/// The fields whose values the server draws at random.
const DRAWN: [&str; 5] = ["id", "match", "code", "commitment", "salt"];

/// The page's random values, each with the one that stands for it in this run.
#[derive(Default)]
struct Substitutions(HashMap<String, String>);

impl Substitutions {
    /// Whether a frame is the one shown. If so, its new random values are remembered.
    fn recognise(&mut self, shown: &Value, real: &Value) -> bool {
        let mut trial = Substitutions(self.0.clone());
        trial.learn(shown, real);
        let is_same = trial.translate(shown) == *real;
        if is_same {
            *self = trial;
        }
        is_same
    }

    fn learn(&mut self, shown: &Value, real: &Value) {
        for (key, field) in shown.as_object().into_iter().flatten() {
            match (field.as_str(), real[key].as_str()) {
                (Some(ours), Some(theirs)) if DRAWN.contains(&key.as_str()) && shown["type"] != "error" => {
                    if ours.len() == theirs.len() && !self.0.values().any(|known| known == theirs) {
                        self.0.entry(ours.into()).or_insert(theirs.into());
                    }
                }
                _ => self.learn(field, &real[key]),
            }
        }
        for (index, element) in shown.as_array().into_iter().flatten().enumerate() {
            self.learn(element, &real[index]);
        }
    }

    fn translate(&self, shown: &Value) -> Value {
        let text = self.0.iter().fold(shown.to_string(), |text, (ours, theirs)| text.replace(ours, theirs));
        serde_json::from_str(&text).unwrap()
    }
}

/// Who, `→`, `←` or `✕`, and the frame, which may run on over indented lines.
fn script() -> Vec<(String, char, Value)> {
    let page = std::fs::read_to_string(repository_file("docs/clients.md")).unwrap();
    let blocks = page.split("```frames\n").skip(1).map(|rest| rest.split("```").next().unwrap().replace("\n ", ""));
    let step = |line: &str| {
        let [who, sign, rest] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("not a frame: {line}") };
        let frame = if sign == "✕" { Value::Null } else { serde_json::from_str(rest).expect(line) };
        (who.to_owned(), sign.parse().unwrap(), frame)
    };
    blocks.flat_map(|block| block.lines().map(step).collect::<Vec<_>>()).collect()
}

/// The server may put events in one frame or in many.
fn one_event_each(frame: &Value) -> Vec<Value> {
    let Some(events) = frame["events"].as_array() else { return vec![frame.clone()] };
    events.iter().map(|event| json!({"type": "events", "match": frame["match"], "events": [event]})).collect()
}

/// One player's socket, and the frames that the page has shown them to receive.
#[derive(Default)]
struct Reader {
    socket: Option<Socket>,
    shown: Vec<Value>,
}

impl Reader {
    async fn expect(&mut self, frame: &Value, substitutions: &mut Substitutions) {
        let find = |socket: &mut Socket| {
            let mut received = socket.transcript.iter().flat_map(one_event_each);
            received.find(|real| !self.shown.contains(real) && substitutions.recognise(frame, real))
        };
        let real = self.socket.as_mut().unwrap().until(&frame.to_string(), find).await;
        self.shown.push(real);
    }

    /// The page leaves out `presence`, whose timing varies, and events that come a second time.
    fn hang_up(&mut self) {
        for frame in self.socket.take().unwrap().transcript.iter().flat_map(one_event_each) {
            assert!(self.shown.contains(&frame) || frame["type"] == "presence", "the page lacks {frame}");
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_frames_are_those_of_a_real_match() {
    let world = World::start(Backend::Sqlite).await;
    let users = HashMap::from([("ada", world.http().account("Ada").await), ("bob", world.http().account("Bob").await)]);
    let mut readers = HashMap::<String, Reader>::new();
    let mut substitutions = Substitutions::default();
    for (who, sign, frame) in script() {
        let reader = readers.entry(who.clone()).or_default();
        if frame["type"] == "hello" {
            substitutions.0.insert(frame["token"].as_str().unwrap().into(), users[who.as_str()].token.clone());
            reader.socket = Some(Socket::open(world.address()).await);
        }
        match sign {
            '→' => reader.socket.as_mut().unwrap().write(substitutions.translate(&frame).to_string()).await,
            '←' => {
                for part in one_event_each(&frame) {
                    reader.expect(&part, &mut substitutions).await;
                }
            }
            _ => reader.hang_up(),
        }
    }
    readers.get_mut("ada").unwrap().hang_up();
}

#[test]
fn the_seals_on_the_page_hold() {
    let frames: Vec<_> = script().into_iter().filter(|(who, ..)| who == "ada").map(|(.., frame)| frame).collect();
    let id = frames.iter().find_map(|frame| frame["match"].as_str()).unwrap().parse().unwrap();
    let events = frames.iter().filter_map(|frame| frame["events"].as_array()).flatten();
    let mut events = events.map(|event| serde_json::from_value(event.clone()).unwrap());
    let mut view = MatchView::new(id, None, events.next().unwrap()).unwrap();
    events.for_each(|event| view.apply(event).unwrap());
    assert!(view.verify().unwrap().started);
}
