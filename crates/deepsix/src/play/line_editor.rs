//! Line editing and history. What is printed meanwhile goes above the line that is being typed.

use std::{io, thread, time::Duration};

use rustyline::{Config, DefaultEditor, ExternalPrinter, error::ReadlineError};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// It can't change while a line is being typed, so each question is a line of its own.
const PROMPT: &str = "> ";
/// Nothing is printed while the editor waits for the rest of an escape sequence.
const ESCAPE_TIMEOUT_MS: u16 = 500;

pub struct LineEditor {
    printer: Box<dyn ExternalPrinter>,
    /// Cancelled once the terminal is as it was.
    closed: CancellationToken,
}

impl LineEditor {
    /// It fails unless both the keys and the screen are those of a terminal that can edit.
    pub fn start(lines: mpsc::Sender<String>) -> Result<LineEditor, ReadlineError> {
        let config = Config::builder().auto_add_history(true).bracketed_paste(false);
        let mut editor = DefaultEditor::with_config(config.keyseq_timeout(Some(ESCAPE_TIMEOUT_MS)).build())?;
        let printer = Box::new(editor.create_external_printer()?);
        // `stop` sends this signal, which must not end the program if it comes between two lines.
        #[cfg(unix)]
        drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())?);
        let closed = CancellationToken::new();
        let closing = closed.clone().drop_guard();
        thread::spawn(move || {
            let _closing = closing;
            while let Ok(line) = editor.readline(PROMPT) {
                // Waiting for room could deadlock with a print.
                let _too_far_ahead = lines.try_send(line);
            }
            drop(editor);
        });
        Ok(LineEditor { printer, closed })
    }

    /// Cancelled by Ctrl-C, or by Ctrl-D on an empty line.
    pub fn closed(&self) -> CancellationToken {
        self.closed.clone()
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        self.printer.print(format!("{text}\n")).map_err(io::Error::other)
    }

    /// Gives the terminal back as it was. Only an interrupt ends a read that has begun.
    pub async fn stop(mut self) -> io::Result<()> {
        if self.closed.is_cancelled() {
            return Ok(());
        }
        // The printer holds one text at a time, so this waits until the last has been taken.
        let _closed_meanwhile = self.printer.print(String::new());
        while tokio::time::timeout(Duration::from_millis(10), self.closed.cancelled()).await.is_err() {
            interrupt()?;
        }
        console::Term::stdout().clear_last_lines(1)
    }
}

#[cfg(unix)]
fn interrupt() -> io::Result<()> {
    use rustix::process::{Signal, getpid, kill_process};

    Ok(kill_process(getpid(), Signal::INT)?)
}

#[cfg(not(unix))]
fn interrupt() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
