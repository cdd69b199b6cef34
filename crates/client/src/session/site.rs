//! The announcement and the pause. After a welcome the server names them only if one is set.

use deepsix_protocol::Announcement;

#[derive(Default)]
pub(super) struct SiteStatus {
    pub announcement: Option<Announcement>,
    pub paused: bool,
    /// Whether it is from an earlier connection.
    is_in_doubt: bool,
}

impl SiteStatus {
    pub fn is_set(&self) -> bool {
        self.announcement.is_some() || self.paused
    }

    /// Whether that is news.
    pub fn note(&mut self, announcement: Option<Announcement>, paused: bool) -> bool {
        let is_news = (&announcement, paused) != (&self.announcement, self.paused);
        *self = SiteStatus { announcement, paused, is_in_doubt: false };
        is_news
    }

    pub fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// For when all that follows a welcome has come. Whether that is news.
    pub fn clear_if_unconfirmed(&mut self) -> bool {
        self.is_in_doubt && self.note(None, false)
    }
}
