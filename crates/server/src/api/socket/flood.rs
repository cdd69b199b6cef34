//! Holds a socket to `rates.flood`, from its first byte.
//!
//! tungstenite shows only whole messages, so a run of empty fragments would never be seen. They are counted here,
//! underneath it.

use std::{
    io::{self, Cursor},
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;

use crate::base::limits::SocketRateLimit;

/// A fragment under this size counts, unless it ends its message.
const SMALL_FRAGMENT_BYTES: u64 = 64;
const LONGEST_HEADER: usize = 14;

/// How a read fails once the allowance is spent.
pub const FLOODED: io::ErrorKind = io::ErrorKind::QuotaExceeded;

pub struct FloodGuard<Stream> {
    pub stream: Stream,
    limit: SocketRateLimit,
    frames: Frames,
}

impl<Stream> FloodGuard<Stream> {
    pub fn new(stream: Stream, limit: SocketRateLimit) -> Self {
        FloodGuard { stream, limit, frames: Frames::default() }
    }

    /// Counts one frame that did no good. False if it is one too many.
    pub fn allows_another(&self) -> bool {
        self.limit.check("frames").is_ok()
    }
}

/// Follows where frames begin, however their bytes are split between reads.
#[derive(Default)]
struct Frames {
    header: [u8; LONGEST_HEADER],
    header_bytes: u8,
    payload_left: u64,
}

impl Frames {
    fn count_small_fragments(&mut self, mut bytes: &[u8]) -> usize {
        let mut count = 0;
        loop {
            let skipped = self.payload_left.min(bytes.len() as u64);
            self.payload_left -= skipped;
            bytes = &bytes[skipped as usize..];
            if bytes.is_empty() {
                return count;
            }
            let known = usize::from(self.header_bytes);
            let added = bytes.len().min(LONGEST_HEADER - known);
            self.header[known..known + added].copy_from_slice(&bytes[..added]);
            let mut cursor = Cursor::new(&self.header[..known + added]);
            match FrameHeader::parse(&mut cursor) {
                Ok(Some((header, length))) => {
                    count += usize::from(!header.is_final && length < SMALL_FRAGMENT_BYTES);
                    bytes = &bytes[cursor.position() as usize - known..];
                    (self.header_bytes, self.payload_left) = (0, length);
                }
                Ok(None) => {
                    self.header_bytes += added as u8;
                    return count;
                }
                // tungstenite refuses it too, and reads no further.
                Err(_) => self.payload_left = u64::MAX,
            }
        }
    }
}

impl<Stream: AsyncRead + Unpin> AsyncRead for FloodGuard<Stream> {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        let fragments = self.frames.count_small_fragments(&buffer.filled()[start..]);
        Poll::Ready(if (0..fragments).all(|_| self.allows_another()) { Ok(()) } else { Err(FLOODED.into()) })
    }
}

impl<Stream: AsyncWrite + Unpin> AsyncWrite for FloodGuard<Stream> {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

    use super::*;

    proptest! {
        #[test]
        fn the_count_is_the_same_however_reads_split_the_frames(
            frames in prop::collection::vec((any::<bool>(), prop_oneof![0..130u64, Just(70_000)]), 0..12),
            read_size in 1..300usize,
        ) {
            let mut bytes = Vec::new();
            for &(is_final, length) in &frames {
                let opcode = OpCode::Data(Data::Continue);
                FrameHeader { is_final, opcode, mask: Some([0; 4]), ..Default::default() }.format(length, &mut bytes)?;
                // Zeros would read as empty fragments, were a payload taken for a header.
                bytes.resize(bytes.len() + length as usize, 0);
            }
            let mut seen = Frames::default();
            let count: usize = bytes.chunks(read_size).map(|read| seen.count_small_fragments(read)).sum();
            prop_assert_eq!(count, frames.iter().filter(|&&(is_final, length)| !is_final && length < 64).count());
        }

        #[test]
        fn no_bytes_make_it_panic(reads in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..20), 0..20)) {
            let mut seen = Frames::default();
            reads.iter().for_each(|read| _ = seen.count_small_fragments(read));
        }
    }
}
