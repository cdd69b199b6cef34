//! The fragments of SQL in which the two databases differ.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Postgres,
    /// It has one writer and so no row locks, and takes a list as JSON.
    Sqlite,
}

const IN_JSON_LIST: &str = "IN (SELECT unhex(value) FROM json_each($1))";

impl Dialect {
    /// Locks the selected rows of the table with this name or alias.
    pub fn for_update_of(self, table: &str) -> String {
        match self {
            Dialect::Postgres => format!("FOR UPDATE OF {table}"),
            Dialect::Sqlite => String::new(),
        }
    }

    /// Locks the selected rows, and passes over those that another has locked.
    pub fn for_update_skip_locked(self) -> &'static str {
        match self {
            Dialect::Postgres => "FOR UPDATE SKIP LOCKED",
            Dialect::Sqlite => "",
        }
    }

    /// A left join to at most one row, by an index. In `condition`, that row is called `alias`.
    /// Left to itself, Postgres plans to read all of a table that is nearly empty, and keeps the plan as it fills.
    pub fn look_up(self, table: &str, alias: &str, condition: &str) -> String {
        match self {
            Dialect::Postgres => {
                format!("LEFT JOIN LATERAL (SELECT * FROM {table} {alias} WHERE {condition} LIMIT 1) {alias} ON TRUE")
            }
            Dialect::Sqlite => format!("LEFT JOIN {table} {alias} ON {condition}"),
        }
    }

    /// Follows text, to compare it by its bytes whatever the database's locale.
    pub fn bytewise(self) -> &'static str {
        match self {
            Dialect::Postgres => r#"COLLATE "C""#,
            Dialect::Sqlite => "",
        }
    }

    /// Follows a column, to test that it is in the list `$1`.
    pub fn in_list(self) -> &'static str {
        match self {
            Dialect::Postgres => "= ANY($1)",
            Dialect::Sqlite => IN_JSON_LIST,
        }
    }

    /// Follows a column, to test that `select` gives it. That is run first, and the column is then probed by its index.
    pub fn in_rows(self, select: &str) -> String {
        match self {
            Dialect::Postgres => format!("= ANY(ARRAY({select}))"),
            Dialect::Sqlite => format!("IN ({select})"),
        }
    }

    /// As `in_list` with the list's length hidden, since Postgres would plan afresh for each short list.
    pub fn in_short_list(self) -> &'static str {
        match self {
            Dialect::Postgres => "= ANY(ARRAY(SELECT unnest($1)))",
            Dialect::Sqlite => IN_JSON_LIST,
        }
    }
}
