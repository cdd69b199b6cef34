//! Lines in and lines out.

use std::io::{self, BufRead, IsTerminal, Write};

use console::Term;
use tokio::{select, signal::ctrl_c, sync::mpsc};

use super::line_editor::LineEditor;

const LINES_TYPED_AHEAD: usize = 1024;

pub struct Terminal {
    lines: mpsc::Receiver<String>,
    editor: Option<LineEditor>,
    /// Whether a person is typing. A script's lines are read only when there is nothing to wait for.
    pub is_interactive: bool,
    /// Whether a prompt is the last thing shown.
    prompted: bool,
}

impl Terminal {
    pub fn new() -> Terminal {
        let (sender, lines) = mpsc::channel(LINES_TYPED_AHEAD);
        let editor = LineEditor::start(sender.clone()).ok();
        if editor.is_none() {
            // A read on tokio's own stdin can't be cancelled, and would keep the program from exiting.
            std::thread::spawn(move || {
                let mut typed = io::stdin().lock().split(b'\n').map_while(Result::ok);
                typed.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
            });
        }
        Terminal { lines, editor, is_interactive: io::stdin().is_terminal(), prompted: false }
    }

    /// `None` at the end of the input.
    pub async fn read(&mut self) -> Option<String> {
        let line = self.lines.recv().await?;
        self.prompted &= !self.is_interactive;
        Some(line)
    }

    /// Ends at Ctrl-C, which to the editor is a key and no signal.
    pub fn interrupted(&self) -> impl Future<Output = ()> + use<> {
        let editor_closed = self.editor.as_ref().map(LineEditor::closed).unwrap_or_default();
        async move {
            select! {
                _ = ctrl_c() => {}
                () = editor_closed.cancelled() => {}
            }
        }
    }

    /// After this it only prints.
    pub async fn stop_editing(&mut self) {
        if let Some(editor) = self.editor.take() {
            self.prompted = false;
            let _terminal_gone = editor.stop().await;
        }
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let was_prompted = std::mem::take(&mut self.prompted);
        if let Some(editor) = &mut self.editor {
            return editor.print(text);
        }
        if was_prompted {
            match Term::stdout() {
                screen if screen.is_term() => screen.clear_line()?,
                _ => writeln!(io::stdout())?,
            }
        }
        writeln!(io::stdout(), "{text}")
    }

    /// Rings the bell, on a terminal or where `CLICOLOR_FORCE` says that there is one.
    pub fn ring(&self) -> io::Result<()> {
        if io::stdout().is_terminal() || console::colors_enabled() { write!(io::stdout(), "\x07") } else { Ok(()) }
    }

    /// Shows the prompt, unless one is showing.
    pub fn prompt(&mut self, text: &str) -> io::Result<()> {
        if !std::mem::replace(&mut self.prompted, true) {
            match &mut self.editor {
                Some(editor) => editor.print(text)?,
                None => write!(io::stdout(), "{text} > ")?,
            }
        }
        io::stdout().flush()
    }
}

/// Text from a server, which must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// The same, for what a moderator wrote, which may have line breaks.
pub fn one_line(text: &str) -> String {
    printable(&text.replace('\n', " "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_are_defused_and_names_are_kept() {
        assert_eq!(super::printable("李明\x1b[2J"), "李明\u{fffd}[2J");
    }
}
