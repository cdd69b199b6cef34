//! `deepsix play` at a real terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::fd::OwnedFd,
};

use nix::{
    pty::{Winsize, openpty},
    sys::termios::{Termios, tcgetattr},
};
use tokio::{process::Child, sync::mpsc};

use crate::support::*;

const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const BACKSPACE: &str = "\x7f";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_W: &str = "\x17";

struct Screen {
    child: Child,
    keys: File,
    device: OwnedFd,
    modes_before: Termios,
    output: mpsc::UnboundedReceiver<u8>,
}

impl Screen {
    async fn of_a_lobby(world: &World) -> Screen {
        let pty = openpty(&Winsize { ws_row: 40, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let modes_before = tcgetattr(&pty.slave).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let mut command = deepsix();
        command.args(["play", "--lobby", "--server", &world.address().to_string()]);
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let keys = File::from(pty.master);
        let shown = std::io::BufReader::new(keys.try_clone().unwrap());
        let (sender, output) = mpsc::unbounded_channel();
        std::thread::spawn(move || shown.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let mut screen = Screen { child, keys, device: pty.slave, modes_before, output };
        screen.shows("What next").await;
        screen
    }

    async fn shows(&mut self, words: &str) {
        let mut shown = Vec::new();
        while !shown.ends_with(words.as_bytes()) {
            shown.push(within(words, self.output.recv()).await.unwrap());
        }
    }

    /// Between two lines, the terminal would take the keys itself.
    async fn press(&mut self, keys: &str) {
        eventually("the editor", async || tcgetattr(&self.device).unwrap() != self.modes_before).await;
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    async fn answers(&mut self, keys: &str, words: &str) {
        self.press(keys).await;
        self.shows(words).await;
    }

    async fn exits_at(mut self, keys: &str) {
        self.press(keys).await;
        assert!(within("the exit", self.child.wait()).await.unwrap().success());
        assert_eq!(tcgetattr(&self.device).unwrap(), self.modes_before);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_line_is_edited_and_recalled_and_outlasts_what_is_printed() {
    let world = World::start(Backend::Sqlite).await;
    world.http().account("Nelson").await;
    let mut screen = Screen::of_a_lobby(&world).await;
    screen.answers(&format!("fnd nex{BACKSPACE}{}i\r", LEFT.repeat(5)), "Nelson").await;
    screen.answers(&format!("{UP}\n"), "Nelson").await;
    screen.answers(&format!("find Иван пётр{CTRL_W}{CTRL_W}nex{LEFT}{CTRL_D}\r"), "Nelson").await;

    screen.answers("host listed\r", "Waiting for an opponent").await;
    screen.answers("find n", "find n").await;
    // The lobby that it read on arrival is cached.
    world.advance(10);
    let code = world.http().get("/lobby").await["rooms"][0]["code"].take();
    world.guest().await.ok(json!({"type": "room_join", "code": code})).await;
    screen.shows("or `shuffle`").await;
    screen.shows("> find n").await;
    screen.answers("e\r", "Nelson").await;
    screen.exits_at("quit\r").await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_control_keys_leave_and_give_the_terminal_back() {
    let world = World::start(Backend::Sqlite).await;
    for key in [CTRL_C, CTRL_D] {
        Screen::of_a_lobby(&world).await.exits_at(key).await;
    }
}
