//! Standard output.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static IS_OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone, so that further answers are of no use.
pub fn is_output_closed() -> bool {
    IS_OUTPUT_CLOSED.load(SeqCst)
}

/// Output that may lose its reader. That is no error: it must not turn a "no" into a success.
struct Unheeded<W>(W);

impl<W> Unheeded<W> {
    fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
        let is_closed = result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        IS_OUTPUT_CLOSED.fetch_or(is_closed, SeqCst);
        if is_closed { Ok(instead) } else { result }
    }
}

impl<W: Write> Write for Unheeded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::unless_closed(self.0.write_all(bytes).map(|()| bytes.len()), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::unless_closed(self.0.flush(), ())
    }
}

/// Standard output for text with styles, which are dropped where colour is off. Flush it.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, Unheeded(anstream::stdout()))
}

/// Prints text as it is.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = Unheeded(io::stdout().lock());
    out.write_all(text.as_ref()).and_then(|()| out.flush())
}
