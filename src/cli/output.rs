//! Standard output.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use clocksolve::render::words::{defused, fit_for_terminal};

use super::interrupt::Awaited;

const BUFFER_SIZE: usize = 1 << 16;

static IS_OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone, so that further answers are of no use.
pub fn is_output_closed() -> bool {
    IS_OUTPUT_CLOSED.load(SeqCst)
}

/// Output that may lose its reader. That is no error: it must not turn a "no" into a success.
struct IgnoringBrokenPipe<W>(W);

impl<W> IgnoringBrokenPipe<W> {
    fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
        let is_closed = result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        IS_OUTPUT_CLOSED.fetch_or(is_closed, SeqCst);
        if is_closed { Ok(instead) } else { result }
    }
}

impl<W: Write> Write for IgnoringBrokenPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::unless_closed(self.0.write_all(bytes).map(|()| bytes.len()), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::unless_closed(self.0.flush(), ())
    }
}

/// Holds text back until it has whole lines, which it writes [`defused`].
struct Defusing<W: Write> {
    pending: Vec<u8>,
    out: W,
}

impl<W: Write> Defusing<W> {
    fn write_pending(&mut self) -> io::Result<()> {
        let text = defused(&String::from_utf8_lossy(&self.pending));
        self.pending.clear();
        self.out.write_all(text.as_bytes())
    }
}

impl<W: Write> Write for Defusing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= BUFFER_SIZE && bytes.ends_with(b"\n") {
            self.write_pending()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_pending()?;
        self.out.flush()
    }
}

impl<W: Write> Drop for Defusing<W> {
    /// What came before an error is still worth showing.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// Standard output for text that people read. Styles are dropped where colour is off. Flush it.
pub fn stdout() -> impl Write {
    Defusing { pending: Vec::new(), out: IgnoringBrokenPipe(Awaited(anstream::stdout())) }
}

/// Writes data byte for byte, unless a terminal gets it. Each write is whole characters.
struct Raw {
    out: Awaited<io::Stdout>,
    is_terminal: bool,
}

impl Write for Raw {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_terminal {
            return self.out.write(bytes);
        }
        self.out.write_all(fit_for_terminal(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Standard output for data. Unlike the others here, it reports a closed pipe.
pub fn raw_stdout() -> impl Write + Send {
    Raw { out: Awaited(io::stdout()), is_terminal: io::stdout().is_terminal() }
}

/// Prints data.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = IgnoringBrokenPipe(raw_stdout());
    out.write_all(text.as_ref()).and_then(|()| out.flush())
}
