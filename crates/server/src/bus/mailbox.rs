//! Where one socket's notices wait.

use std::{
    collections::VecDeque,
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicI64, Ordering::Relaxed},
    },
    task::Poll,
};

use deepsix_protocol::PlayerId;
use deepsix_store::TokenHash;
use futures_util::task::AtomicWaker;
use parking_lot::Mutex;

use super::Notice;
use crate::base::SteadyMs;

/// Nobody ever waits for room in it. A channel would do, but would take a kilobyte of every socket.
pub struct Mailbox {
    pub player: PlayerId,
    pub token: TokenHash,
    queue: Mutex<VecDeque<Arc<Notice>>>,
    capacity: usize,
    reader: AtomicWaker,
    overflowed: AtomicBool,
    last_heard: AtomicI64,
}

impl Mailbox {
    pub fn new(player: PlayerId, token: TokenHash, capacity: usize, now: SteadyMs) -> Arc<Mailbox> {
        Arc::new(Mailbox {
            player,
            token,
            queue: Mutex::default(),
            capacity,
            reader: AtomicWaker::new(),
            overflowed: AtomicBool::new(false),
            last_heard: now.into(),
        })
    }

    /// When the socket's latest frame came.
    pub fn last_heard(&self) -> SteadyMs {
        self.last_heard.load(Relaxed)
    }

    pub fn note_heard(&self, now: SteadyMs) {
        self.last_heard.store(now, Relaxed);
    }

    pub fn push(&self, notice: &Arc<Notice>) {
        let mut queue = self.queue.lock();
        if queue.len() < self.capacity {
            queue.push_back(Arc::clone(notice));
        } else {
            self.overflowed.store(true, Relaxed);
        }
        drop(queue);
        self.reader.wake();
    }

    pub fn pop(&self) -> Option<Arc<Notice>> {
        self.queue.lock().pop_front()
    }

    /// Waits until it holds a notice. Only one task may wait.
    pub fn filled(&self) -> impl Future<Output = ()> {
        poll_fn(|context| {
            self.reader.register(context.waker());
            if self.queue.lock().is_empty() { Poll::Pending } else { Poll::Ready(()) }
        })
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflowed.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn mailbox(capacity: usize) -> Arc<Mailbox> {
        Mailbox::new(PlayerId::random(), [0; 32], capacity, 0)
    }

    #[test]
    fn it_keeps_the_first_notices_in_order_and_says_that_more_came() {
        let mailbox = mailbox(2);
        for time in [1, 2, 3] {
            assert!(!mailbox.has_overflowed());
            mailbox.push(&Arc::new(Notice::Unseen(time)));
        }
        assert!(mailbox.has_overflowed());
        assert!(matches!(mailbox.pop().as_deref(), Some(Notice::Unseen(1))));
        assert!(matches!(mailbox.pop().as_deref(), Some(Notice::Unseen(2))));
        assert!(mailbox.pop().is_none());
    }

    #[tokio::test]
    async fn a_notice_wakes_its_reader() {
        let mailbox = mailbox(1);
        assert!(mailbox.filled().now_or_never().is_none());
        let sender = Arc::clone(&mailbox);
        tokio::spawn(async move { sender.push(&Arc::new(Notice::Site)) });
        mailbox.filled().await;
        assert!(mailbox.pop().is_some());
    }
}
