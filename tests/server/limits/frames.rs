//! Frames that break the WebSocket protocol, or carry nothing.

use tokio::io::AsyncWriteExt;

use super::limited;
use crate::support::*;

on!([sqlite]: frames_that_carry_nothing_are_a_flood, a_message_may_come_in_fragments, a_broken_frame_gets_its_close_code);

const FINAL: u8 = 0x80;
const CONTINUATION: u8 = 0;
const TEXT: u8 = 1;
const PING: u8 = 9;
const PONG: u8 = 10;

/// A short frame, under a mask of zeros.
fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    [&[first_byte, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

/// The close codes that these bytes get, before `hello` and after.
async fn close_codes(world: &World, bytes: &[u8]) -> Vec<u16> {
    let mut codes = Vec::new();
    for mut socket in [Socket::open(world.address()).await, world.guest().await] {
        socket.stream.get_mut().write_all(bytes).await.unwrap();
        codes.push(socket.closed().await);
    }
    codes
}

async fn frames_that_carry_nothing_are_a_flood(backend: Backend) {
    // The clock stands still, so it is not the wait for `hello` that closes them.
    let world = limited(backend, |_| {}).await;
    let fragments = |payload| [frame(TEXT, b""), frame(CONTINUATION, payload).repeat(300)].concat();
    let controls = |opcode| frame(FINAL | opcode, b"").repeat(301);
    for flood in [controls(PONG), controls(PING), fragments(b""), fragments(b" ")] {
        assert_eq!(close_codes(&world, &flood).await, [1008; 2], "{:?}", &flood[..12]);
    }
}

async fn a_message_may_come_in_fragments(backend: Backend) {
    let world = limited(backend, |_| {}).await;
    let mut socket = world.guest().await;
    let bytes = br#"{"type":"ping","id":7}"#.chunks(1).flat_map(|byte| frame(CONTINUATION, byte)).collect();
    let message = [frame(TEXT, b""), bytes, frame(FINAL | PONG, b""), frame(FINAL | CONTINUATION, b"")].concat();
    socket.stream.get_mut().write_all(&message).await.unwrap();
    assert_eq!(socket.reply(7).await["type"], "ok");
}

async fn a_broken_frame_gets_its_close_code(backend: Backend) {
    let world = limited(backend, |_| {}).await;
    for (what, bytes, code) in [
        ("no mask", vec![FINAL | TEXT, 2, b'{', b'}'], 1002),
        ("a reserved bit", frame(FINAL | 0x40 | TEXT, b"{}"), 1002),
        ("a reserved opcode", frame(FINAL | 3, b""), 1002),
        ("a ping in fragments", frame(PING, b""), 1002),
        ("a continuation of nothing", frame(FINAL | CONTINUATION, b"{}"), 1002),
        ("a message within a message", frame(TEXT, b"{").repeat(2), 1002),
        ("text that is not UTF-8", frame(FINAL | TEXT, b"\xff"), 1007),
    ] {
        // What follows is never read, and must not turn the close into a reset.
        let bytes = [bytes, vec![0; 100_000]].concat();
        assert_eq!(close_codes(&world, &bytes).await, [code; 2], "{what}");
    }
}
