//! Ctrl-C. It asks the work to stop and report what it has, and ends a run that can't.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use clocksolve::Watch;

/// What shells report for a program that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;
/// A second Ctrl-C ends the run at once, but a wrapper such as `timeout` may deliver one twice.
const ECHO: Duration = Duration::from_millis(200);
/// After Ctrl-C, one wait for another program may last this long.
const PATIENCE: Duration = Duration::from_millis(200);
/// Small enough that a reader that is still reading takes it within [`PATIENCE`].
const LONGEST_WRITE: usize = 1 << 16;

static WAITS_BEGUN: AtomicU64 = AtomicU64::new(0);
static WAITS_ENDED: AtomicU64 = AtomicU64::new(0);

/// Makes Ctrl-C interrupt the work under `watch`.
pub fn listen(watch: Watch) -> Result<(), ctrlc::Error> {
    let mut first: Option<Instant> = None;
    let handler = move || match first {
        None => {
            first = Some(Instant::now());
            watch.interrupt();
            std::thread::spawn(quit_once_stalled);
        }
        Some(first) if first.elapsed() > ECHO => quit(),
        Some(_) => {}
    };
    match ctrlc::try_set_handler(handler) {
        // The parent ignores the signal, as a shell does for a job in the background.
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        result => result,
    }
}

fn quit_once_stalled() {
    let waits = || (WAITS_BEGUN.load(SeqCst), WAITS_ENDED.load(SeqCst));
    loop {
        let (begun, ended) = waits();
        std::thread::sleep(PATIENCE);
        if begun > ended && waits() == (begun, ended) {
            quit();
        }
    }
}

fn quit() -> ! {
    std::process::exit(EXIT_CODE.into())
}

/// Runs a call that another program can hold up for ever, so that Ctrl-C can end it.
pub fn awaiting<T>(call: impl FnOnce() -> T) -> T {
    WAITS_BEGUN.fetch_add(1, SeqCst);
    let result = call();
    WAITS_ENDED.fetch_add(1, SeqCst);
    result
}

/// A stream whose every call goes through [`awaiting`].
pub struct Awaited<S>(pub S);

impl<R: Read> Read for Awaited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        awaiting(|| self.0.read(buffer))
    }
}

impl<W: Write> Write for Awaited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(LONGEST_WRITE)];
        awaiting(|| self.0.write_all(piece))?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        awaiting(|| self.0.flush())
    }
}
