//! All that is stored about one player besides their matches, as JSON.
//!
//! It leaves out secrets, hashes of addresses, and what is another's to keep: who blocked, follows or reported them.

use deepsix_protocol::PlayerId;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::{
    Connection, Result,
    sql::{Row, args},
};

pub struct Section {
    pub name: &'static str,
    /// Selects the rows of the player `$1`, in an order with no ties.
    sql: &'static str,
    /// Those of them that are exported.
    columns: &'static [(&'static str, Kind)],
}

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Integer,
    Real,
    Flag,
    Id,
    Time,
}

use Kind::*;

pub const EXPORTED: &[Section] = &[
    Section {
        name: "account",
        sql: "SELECT p.*, s.challengers, s.computer_battles,
                p.password IS NOT NULL AS has_password, p.recovery_code IS NOT NULL AS has_recovery_code
            FROM players p JOIN player_states s ON s.player = p.id WHERE p.id = $1",
        columns: &[
            ("created", Time),
            ("registered", Time),
            ("seen", Time),
            ("role", Text),
            ("banned", Flag),
            ("ban_reason", Text),
            ("ban_until", Time),
            ("has_password", Flag),
            ("has_recovery_code", Flag),
            ("challengers", Text),
            ("computer_battles", Integer),
        ],
    },
    Section {
        name: "identities",
        sql: "SELECT * FROM identities WHERE player = $1 ORDER BY issuer",
        columns: &[("issuer", Text), ("subject", Text), ("created", Time)],
    },
    Section {
        name: "tokens",
        sql: "SELECT * FROM tokens WHERE player = $1 ORDER BY hash",
        columns: &[("key_name", Text), ("created", Time), ("last_used", Time)],
    },
    Section {
        name: "ratings",
        sql: "SELECT * FROM ratings WHERE player = $1 ORDER BY ruleset",
        columns: &[
            ("ruleset", Text),
            ("rating", Real),
            ("deviation", Real),
            ("volatility", Real),
            ("games", Integer),
            ("wins", Integer),
            ("draws", Integer),
            ("updated", Time),
        ],
    },
    Section {
        name: "season_standings",
        sql: "SELECT * FROM season_standings WHERE player = $1 ORDER BY season, ruleset",
        columns: &[
            ("season", Integer),
            ("ruleset", Text),
            ("rating", Real),
            ("deviation", Real),
            ("games", Integer),
            ("mark", Integer),
        ],
    },
    Section {
        name: "refunds",
        sql: "SELECT * FROM refunds WHERE player = $1 ORDER BY created, ruleset",
        columns: &[("created", Time), ("ruleset", Text), ("match_id", Id), ("points", Real), ("rating", Real)],
    },
    Section {
        name: "entries",
        sql: "SELECT * FROM entries WHERE player = $1 ORDER BY contest, slot",
        columns: &[
            ("contest", Text),
            ("match_id", Id),
            ("scores", Flag),
            ("result", Text),
            ("shots", Integer),
            ("ended", Time),
        ],
    },
    Section {
        name: "standings",
        sql: "SELECT * FROM standings WHERE player = $1 ORDER BY contest",
        columns: &[("contest", Text), ("points", Integer), ("games", Integer)],
    },
    Section {
        name: "entrants",
        sql: "SELECT e.*, t.name FROM entrants e JOIN tournaments t ON t.id = e.tournament WHERE e.player = $1 ORDER BY t.id",
        columns: &[
            ("tournament", Id),
            ("name", Text),
            ("status", Text),
            ("points", Integer),
            ("games", Integer),
            ("trophy", Integer),
        ],
    },
    Section {
        name: "tournaments_organised",
        sql: "SELECT * FROM tournaments WHERE organiser = $1 ORDER BY id",
        columns: &[("id", Id), ("name", Text), ("format", Text), ("rules", Text), ("starts", Time), ("state", Text)],
    },
    Section {
        // The evidence of peeking is a lead, and like an open report it is not the suspect's to read.
        name: "shooting",
        sql: "SELECT battles, accuracy_sum / battles AS accuracy, luck_sum / battles AS luck FROM shooting WHERE player = $1",
        columns: &[("battles", Integer), ("accuracy", Real), ("luck", Real)],
    },
    Section {
        name: "aborts",
        sql: "SELECT * FROM aborts WHERE player = $1 ORDER BY match_id",
        columns: &[("match_id", Id), ("ended", Time), ("walked_out", Flag), ("spared", Flag)],
    },
    Section {
        name: "seeks",
        sql: "SELECT * FROM seeks WHERE player = $1 ORDER BY id",
        columns: &[
            ("kind", Text),
            ("opponent", Id),
            ("created", Time),
            ("expires", Time),
            ("rulesets", Text),
            ("rules", Text),
            ("days", Integer),
        ],
    },
    Section {
        name: "follows",
        sql: "SELECT p.id, p.name FROM follows f JOIN players p ON p.id = f.followed WHERE f.player = $1 ORDER BY p.id",
        columns: &[("id", Id), ("name", Text)],
    },
    Section {
        name: "blocks",
        sql: "SELECT p.id, p.name FROM blocks b JOIN players p ON p.id = b.blocked WHERE b.player = $1 ORDER BY p.id",
        columns: &[("id", Id), ("name", Text)],
    },
    Section {
        name: "declines",
        sql: "SELECT * FROM declines WHERE player = $1 ORDER BY challenger",
        columns: &[("challenger", Id), ("declined", Time), ("times", Integer)],
    },
    Section {
        name: "notices",
        sql: "SELECT * FROM notices WHERE player = $1 ORDER BY created",
        columns: &[("created", Time), ("kind", Text), ("reason", Text), ("seen", Flag)],
    },
    Section {
        name: "reports_made",
        sql: "SELECT created, player, reason FROM reports WHERE reporter = $1 ORDER BY created, id",
        columns: &[("created", Time), ("player", Id), ("reason", Text)],
    },
    Section {
        // Its time, its match, or its appearing just after one, would give the reporter away.
        name: "reports",
        sql: "SELECT * FROM reports WHERE player = $1 AND NOT is_open ORDER BY created, id",
        columns: &[("reason", Text), ("outcome", Text)],
    },
    Section {
        name: "moderation_log",
        // Only the reasons that were written for the player. Others may name a reporter.
        sql: "SELECT created, action, CASE WHEN action IN ('warn', 'rename', 'ban') THEN reason END AS reason
            FROM moderation_log WHERE player = $1 AND action <> 'close_report' ORDER BY id",
        columns: &[("created", Time), ("action", Text), ("reason", Text)],
    },
    Section {
        name: "actions_as_moderator",
        sql: "SELECT * FROM moderation_log WHERE actor = $1 ORDER BY id",
        columns: &[("created", Time), ("action", Text)],
    },
];

impl Kind {
    fn read(self, row: &Row, column: &str) -> Result<Value> {
        Ok(match self {
            Text => json!(row.get::<Option<String>>(column)?),
            Integer => json!(row.get::<Option<i64>>(column)?),
            Real => json!(row.get::<Option<f64>>(column)?),
            Flag => json!(row.get::<Option<bool>>(column)?),
            Id => json!(row.get::<Option<Uuid>>(column)?),
            Time => json!(row.optional_time(column)?),
        })
    }
}

impl Connection {
    pub async fn export(
        &mut self,
        section: &Section,
        player: PlayerId,
        skip: u32,
        limit: u32,
    ) -> Result<Vec<Map<String, Value>>> {
        let read =
            |row: &Row| section.columns.iter().map(|&(name, kind)| Ok((name.into(), kind.read(row, name)?))).collect();
        self.map_rows(&format!("{} LIMIT $2 OFFSET $3", section.sql), args![player, limit, skip], read).await
    }
}
