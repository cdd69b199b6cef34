//! Hanging up on a peer that may still be sending.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy, sink};

const MOST_BYTES_DISCARDED: u64 = 16 << 20;

/// Ends the output, and discards input until the peer ends that. Closing with input unread would reset the
/// connection, and the peer could lose the answer that says why.
pub async fn linger(mut stream: impl AsyncRead + AsyncWrite + Unpin, longest: Duration) {
    let discard = async {
        stream.shutdown().await?;
        copy(&mut stream.take(MOST_BYTES_DISCARDED), &mut sink()).await
    };
    let _ = tokio::time::timeout(longest, discard).await;
}
