//! Reads what clients send, and gives each kind of fault its own code.
//!
//! serde reports every fault alike and stops at the first. So the parts with codes of their own (squares,
//! rules, match ids) are checked apart and replaced by stand-ins, and serde then judges the shape alone.

use deepsix_rules::{RulesSpec, Shot, Square};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use uuid::Uuid;

use crate::{ClientMessage, Command, ErrorCode, Fault, MatchId, Phrase, RequestId, command::Fire};

/// A message that could not be read, with its id if that could be.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    pub id: Option<RequestId>,
    pub fault: Fault,
}

impl ClientMessage {
    /// Reads one text frame. A malformed match or challenge id reads as the nil id, which none has.
    pub fn parse(text: &str) -> Result<ClientMessage, Refusal> {
        if let Some(message) = plain_fire(text) {
            return Ok(message);
        }
        let anonymous = |fault| Refusal { id: None, fault };
        let mut fields = object(text.as_bytes()).map_err(anonymous)?;
        let id = request_id(fields.remove("id")).map_err(anonymous)?;
        match command(fields) {
            Ok(command) => Ok(ClientMessage { id, command }),
            Err(fault) => Err(Refusal { id, fault }),
        }
    }
}

/// Reads the commonest message, a well-formed `fire` of cannons, without building a tree of it.
fn plain_fire(text: &str) -> Option<ClientMessage> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct PlainFire<'a> {
        r#type: &'a str,
        id: Option<u64>,
        r#match: MatchId,
        step: u32,
        #[serde(borrow)]
        shots: Vec<PlainShot<'a>>,
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct PlainShot<'a> {
        weapon: Option<&'a str>,
        at: &'a str,
    }

    // serde would also read either struct from an array, so `shots` must be the only one.
    if text.bytes().filter(|&byte| byte == b'[').count() != 1 {
        return None;
    }
    let fire = serde_json::from_str::<PlainFire>(text).ok().filter(|fire| fire.r#type == "fire")?;
    let cannon = |shot: &PlainShot| {
        shot.weapon.is_none_or(|weapon| weapon == "cannon").then_some(Shot::cannon(shot.at.parse().ok()?))
    };
    let shots = fire.shots.iter().map(cannon).collect::<Option<_>>()?;
    Some(ClientMessage { id: fire.id.map(RequestId::from), command: Fire::new(fire.r#match, fire.step, shots).into() })
}

/// Reads an HTTP body, which must be a JSON object. An empty body is `{}`, and a fault inside `rules` is `bad_rules`.
pub fn parse_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let fields = if body.trim_ascii().is_empty() { Map::new() } else { object(body)? };
    check_words(&fields, &["reason", "challenges", "purpose", "outcome", "role", "format"])?;
    check_rules(fields.get("rules"))?;
    typed(&Value::Object(fields))
}

pub(crate) fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, Fault> {
    // Tracking the path allocates, so only a failure pays for it.
    T::deserialize(value).or_else(|_| serde_path_to_error::deserialize(value)).map_err(|error| {
        let cause: String = error.inner().to_string().chars().take(400).collect();
        match error.path().iter().next() {
            Some(_) => bad_request(format!("`{}`: {cause}", error.path())),
            None => bad_request(cause),
        }
    })
}

fn bad_request(message: impl Into<String>) -> Fault {
    Fault::new(ErrorCode::BadRequest, message)
}

fn object(json: &[u8]) -> Result<Map<String, Value>, Fault> {
    match serde_json::from_slice(json) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err(bad_request("expected a JSON object")),
        Err(error) => Err(bad_request(format!("this is not JSON: {error}"))),
    }
}

fn request_id(id: Option<Value>) -> Result<Option<RequestId>, Fault> {
    match id {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(RequestId::Text(text))),
        Some(Value::Number(number)) if !number.is_f64() => Ok(Some(RequestId::Number(number))),
        Some(_) => Err(bad_request("`id` must be a string or a 64-bit integer")),
    }
}

fn command(mut fields: Map<String, Value>) -> Result<Command, Fault> {
    let Some(Value::String(kind)) = fields.remove("type") else {
        return Err(bad_request("`type` must be a string that names a command"));
    };
    for name in ["match", "challenge"] {
        if let Some(Value::String(id)) = fields.get_mut(name)
            && Uuid::try_parse(id).is_err()
        {
            *id = Uuid::nil().to_string();
        }
    }
    check_words(&fields, &["level", "phrase"])?;
    let mut later = Vec::new();
    match kind.as_str() {
        "fire" => check_shots(fields.get_mut("shots"), &mut later)?,
        "radar" => check_square(fields.get_mut("at"), &mut later),
        "ready" => check_layout(fields.get_mut("layout"), &mut later)?,
        "queue_join" => take_first_ruleset(&mut fields)?,
        "room_create" | "bot_start" | "local_start" | "challenge" => {
            if let Err(fault) = check_rules(fields.get("rules")) {
                later.push(fault);
                fields.remove("rules");
            }
        }
        _ => {}
    }
    let unknown =
        || bad_request(format!("there is no command of `type` {:?}", kind.chars().take(40).collect::<String>()));
    match Command::from_fields(&kind, &Value::Object(fields)).ok_or_else(unknown)?? {
        Command::Say(say) if say.phrase == Phrase::Unknown => {
            let phrases: Vec<_> = Phrase::ALL.iter().map(|phrase| phrase.name()).collect();
            Err(bad_request(format!("`phrase` must be one of {}", phrases.join(", "))))
        }
        command => later.into_iter().next().map_or(Ok(command), Err),
    }
}

/// Makes the first of `rulesets` the `ruleset`.
fn take_first_ruleset(fields: &mut Map<String, Value>) -> Result<(), Fault> {
    let first = match fields.get("rulesets") {
        None | Some(Value::Null) => return Ok(()),
        Some(rulesets) => rulesets.get(0).filter(|first| first.is_string()).cloned(),
    };
    let first = first.ok_or_else(|| bad_request("`rulesets` must be a list of at least one name"))?;
    match fields.insert("ruleset".into(), first.clone()) {
        Some(given) if !given.is_null() && given != first => {
            Err(bad_request("give `rulesets` in place of `ruleset`, or make `ruleset` the first of them"))
        }
        _ => Ok(()),
    }
}

fn check_rules(rules: Option<&Value>) -> Result<(), Fault> {
    match rules {
        None | Some(Value::Null) => Ok(()),
        Some(rules @ Value::Object(fields)) => check_words(fields, &["preset", "shots", "wrecks", "repeats"])
            .and_then(|()| typed::<RulesSpec>(rules))
            .map(drop)
            .map_err(|fault| Fault::new(ErrorCode::BadRules, format!("in `rules`, {}", fault.message))),
        Some(_) => Err(bad_request("`rules` must be an object")),
    }
}

/// serde alone would also read the word `easy` from `{"easy": null}`.
fn check_words(fields: &Map<String, Value>, names: &[&str]) -> Result<(), Fault> {
    let mistyped = names.iter().find(|&&name| fields.get(name).is_some_and(Value::is_object));
    mistyped.map_or(Ok(()), |name| Err(bad_request(format!("`{name}` must be a string"))))
}

fn check_square(square: Option<&mut Value>, later: &mut Vec<Fault>) {
    if let Some(Value::String(text)) = square
        && let Err(error) = text.parse::<Square>()
    {
        later.push(error.into());
        *text = "A1".into();
    }
}

/// The elements of a list of objects. serde alone would also read a struct from an array.
fn objects<'a>(list: Option<&'a mut Value>, name: &str) -> Result<Vec<&'a mut Map<String, Value>>, Fault> {
    let elements = list.and_then(Value::as_array_mut).into_iter().flatten();
    elements
        .map(|element| {
            element.as_object_mut().ok_or_else(|| bad_request(format!("each of `{name}` must be an object")))
        })
        .collect()
}

fn check_shots(shots: Option<&mut Value>, later: &mut Vec<Fault>) -> Result<(), Fault> {
    for shot in objects(shots, "shots")? {
        if shot.get("weapon").is_some_and(|weapon| weapon == "mine") {
            return Err(bad_request("`weapon` can't be `mine`: a mine is laid, not fired"));
        }
        check_words(shot, &["weapon"])?;
        check_square(shot.get_mut("at"), later);
    }
    Ok(())
}

fn check_layout(layout: Option<&mut Value>, later: &mut Vec<Fault>) -> Result<(), Fault> {
    let Some(layout) = layout.filter(|layout| !layout.is_null()) else {
        return Ok(());
    };
    let layout = layout.as_object_mut().ok_or_else(|| bad_request("`layout` must be an object"))?;
    for ship in objects(layout.get_mut("ships"), "ships")? {
        check_words(ship, &["dir"])?;
        check_square(ship.get_mut("at"), later);
    }
    check_square(layout.get_mut("mine"), later);
    Ok(())
}
