//! Bodies that never change, and so are compressed once.

use std::{borrow::Cow, sync::OnceLock};

use axum::{
    http::{HeaderMap, HeaderName, header},
    response::{IntoResponse, Response},
};

use crate::base::gzip;

/// For every answer about such a body, a 304 included.
pub const VARY: [(HeaderName, &str); 1] = [(header::VARY, "accept-encoding")];

pub struct StaticBody {
    content_type: String,
    plain: Cow<'static, [u8]>,
    gzipped: OnceLock<Option<Vec<u8>>>,
}

impl StaticBody {
    pub fn new(content_type: impl Into<String>, plain: impl Into<Cow<'static, [u8]>>) -> StaticBody {
        StaticBody { content_type: content_type.into(), plain: plain.into(), gzipped: OnceLock::new() }
    }

    pub fn answer(&'static self, request: &HeaderMap) -> Response {
        let kind = [(header::CONTENT_TYPE, self.content_type.as_str())];
        match accepts_gzip(request).then(|| self.gzipped()).flatten() {
            Some(gzipped) => (VARY, kind, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response(),
            None => (VARY, kind, &*self.plain).into_response(),
        }
    }

    /// Compressed when it is first asked for. `None` if that saves nothing.
    fn gzipped(&self) -> Option<&[u8]> {
        let compress = || gzip::compress(&self.plain).ok().filter(|gzipped| gzipped.len() < self.plain.len());
        self.gzipped.get_or_init(compress).as_deref()
    }
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let lines = request.get_all(header::ACCEPT_ENCODING).iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).any(|choice| {
        let (coding, weight) = choice.split_once(';').unwrap_or((choice, "q=1"));
        let weight = weight.split_once('=').and_then(|(_, number)| number.trim().parse::<f32>().ok());
        coding.trim().eq_ignore_ascii_case("gzip") && weight > Some(0.0)
    })
}
