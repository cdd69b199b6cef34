//! The kinds of value that settings have, each read from and written as a string.

use std::{fmt, net::IpAddr, num::NonZeroU32, str::FromStr, time::Duration};

use humantime_serde::re::humantime;
use ipnet::IpNet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A length of time, like `30s`, from a millisecond to a century.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period(pub Duration);

impl Period {
    pub fn milliseconds(self) -> i64 {
        self.0.as_millis() as i64
    }
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Period, String> {
        const ALLOWED: std::ops::RangeInclusive<Duration> =
            Duration::from_millis(1)..=Duration::from_secs(100 * 366 * 86_400);
        match humantime::parse_duration(text.trim()) {
            Ok(duration) if ALLOWED.contains(&duration) => Ok(Period(duration)),
            Ok(_) => Err(format!("{text:?} must be from 1ms to 100years")),
            Err(error) => Err(format!("{text:?} is not a duration like \"30s\" or \"90d\": {error}")),
        }
    }
}

/// In the largest unit that divides it: humantime would write 90 days in months of 30.44.
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.milliseconds();
        let units = [(86_400_000, "d"), (3_600_000, "h"), (60_000, "m"), (1000, "s")];
        let (size, unit) = units.into_iter().find(|(size, _)| total % size == 0).unwrap_or((1, "ms"));
        write!(f, "{}{unit}", total / size)
    }
}

/// `40/2s`: up to 40 at once, with the allowance refilled evenly over 2 seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    pub burst: NonZeroU32,
    pub refill: Period,
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Rate, String> {
        let parts = text.split_once('/').and_then(|(burst, refill)| Some((burst.trim().parse().ok()?, refill)));
        let (burst, refill) =
            parts.ok_or_else(|| format!("{text:?} is not a rate like \"40/2s\", with a count above 0"))?;
        Ok(Rate { burst, refill: refill.parse()? })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.burst, self.refill)
    }
}

/// An address, or a range like `10.0.0.0/8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Network(pub IpNet);

impl FromStr for Network {
    type Err = String;

    fn from_str(text: &str) -> Result<Network, String> {
        let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
        network.map(Network).map_err(|_| format!("{text:?} is not an address, or a range like \"10.0.0.0/8\""))
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A URL that may hold credentials. It is printed and serialised without them.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub fn new(url: impl Into<String>) -> Secret {
        Secret(url.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl FromStr for Secret {
    type Err = String;

    fn from_str(text: &str) -> Result<Secret, String> {
        Ok(Secret::new(text.trim()))
    }
}

/// Works on the text, so that even a URL that doesn't parse gives nothing away.
impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((scheme, rest)) = self.0.split_once("://") else {
            return f.write_str("***");
        };
        let query_start = rest.find('?').unwrap_or(rest.len());
        let query = if query_start < rest.len() { "?***" } else { "" };
        match rest.rfind('@') {
            Some(at) if at > query_start => write!(f, "{scheme}://***"),
            Some(at) => write!(f, "{scheme}://***{}{query}", &rest[at..query_start]),
            None => write!(f, "{scheme}://{}{query}", &rest[..query_start]),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! as_strings {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

as_strings!(Period, Rate, Network, Secret);
