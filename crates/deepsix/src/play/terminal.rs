//! Lines in and lines out.

use std::io::{self, BufRead, IsTerminal, Write};

use console::Term;
use tokio::{select, signal::ctrl_c, sync::mpsc};
use tokio_util::sync::CancellationToken;

use super::line_editor::LineEditor;

const LINES_TYPED_AHEAD: usize = 1024;

pub struct Terminal {
    lines: mpsc::Receiver<String>,
    /// Where both the keys and the screen are a terminal's.
    editor: Option<LineEditor>,
    interrupt: CancellationToken,
    /// Whether a person is typing. A script's lines are read only when there is nothing to wait for.
    pub is_interactive: bool,
    /// Whether the cursor stands after a prompt.
    prompted: bool,
}

impl Terminal {
    pub fn open() -> io::Result<Terminal> {
        let (sender, lines) = mpsc::channel(LINES_TYPED_AHEAD);
        let interrupt = CancellationToken::new();
        let is_interactive = io::stdin().is_terminal();
        let editor = if is_interactive && Term::stdout().size_checked().is_some() {
            Some(LineEditor::start(sender, interrupt.clone())?)
        } else {
            // A read on tokio's own stdin can't be cancelled, and would keep the program from exiting.
            std::thread::spawn(move || {
                let mut typed = io::stdin().lock().split(b'\n').map_while(Result::ok);
                typed.try_for_each(|line| sender.blocking_send(String::from_utf8_lossy(&line).into_owned()))
            });
            None
        };
        Ok(Terminal { lines, editor, interrupt, is_interactive, prompted: false })
    }

    /// `None` at the end of the input.
    pub async fn read(&mut self) -> Option<String> {
        let line = self.lines.recv().await?;
        self.prompted &= !self.is_interactive;
        if let Some(editor) = &self.editor {
            editor.set_prompt(String::new());
        }
        Some(line)
    }

    /// Ends at Ctrl-C, whether or not a line is being read.
    pub fn interrupted(&self) -> impl Future<Output = ()> + use<> {
        let key = self.interrupt.clone();
        async move {
            select! {
                _ = ctrl_c() => {}
                () = key.cancelled() => {}
            }
        }
    }

    /// After this it only prints.
    pub async fn stop_editing(&mut self) {
        if let Some(editor) = self.editor.take() {
            editor.stop().await;
            self.prompted = false;
        }
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let was_prompted = std::mem::take(&mut self.prompted);
        if let Some(editor) = &mut self.editor {
            editor.set_prompt(String::new());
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
            match &self.editor {
                Some(editor) => editor.set_prompt(format!("{text} > ")),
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
