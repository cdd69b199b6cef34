//! Line editing and history. What is printed meanwhile goes above the line that is being typed.

use std::io::{self, ErrorKind, Write};

use rustyline_async::{Readline, ReadlineError, ReadlineEvent, SharedWriter};
use tokio::{
    select,
    sync::{mpsc, watch},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

pub struct LineEditor {
    output: SharedWriter,
    prompt: watch::Sender<String>,
    editing: JoinHandle<()>,
}

impl LineEditor {
    /// Ctrl-C is now a key and no signal, so a task reads the keys even while the game waits for the server.
    pub fn start(lines: mpsc::Sender<String>, interrupt: CancellationToken) -> io::Result<LineEditor> {
        let (mut readline, output) = Readline::new(String::new()).map_err(io::Error::other)?;
        readline.should_print_line_on(true, false);
        #[cfg(unix)]
        let_line_feeds_end_lines()?;
        let (prompt, prompts) = watch::channel(String::new());
        let editing = tokio::spawn(async move {
            // A terminal that fails has ended its input.
            let _ = edit(&mut readline, prompts, lines, interrupt).await;
            let _ = readline.flush();
        });
        Ok(LineEditor { output, prompt, editing })
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        match self.output.write_all(format!("{text}\n").as_bytes()) {
            // The writer keeps the text, and sends it with the next.
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            written => written,
        }
    }

    pub fn set_prompt(&self, prompt: String) {
        self.prompt.send_replace(prompt);
    }

    /// Prints what is left, and gives the terminal back as it was.
    pub async fn stop(self) {
        drop(self.prompt);
        let _ = self.editing.await;
    }
}

async fn edit(
    readline: &mut Readline,
    mut prompts: watch::Receiver<String>,
    lines: mpsc::Sender<String>,
    interrupt: CancellationToken,
) -> Result<(), ReadlineError> {
    loop {
        select! {
            changed = prompts.changed() => match changed {
                Ok(()) => readline.update_prompt(&prompts.borrow_and_update())?,
                Err(_stopped) => return Ok(()),
            },
            event = readline.readline() => match event? {
                ReadlineEvent::Line(line) => {
                    readline.add_history_entry(line.clone());
                    let _too_far_ahead = lines.try_send(line);
                }
                ReadlineEvent::Eof | ReadlineEvent::Interrupted => interrupt.cancel(),
            },
        }
    }
}

/// The editor takes only a carriage return for Enter, and a program at a terminal may send a line feed.
#[cfg(unix)]
fn let_line_feeds_end_lines() -> io::Result<()> {
    use rustix::termios::{InputModes, OptionalActions, tcgetattr, tcsetattr};

    let mut modes = tcgetattr(io::stdin())?;
    modes.input_modes |= InputModes::INLCR;
    Ok(tcsetattr(io::stdin(), OptionalActions::Now, &modes)?)
}
