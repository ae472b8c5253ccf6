//! What every command runs under: limits, threads, colour and Ctrl-C.

use std::io::{self, BufWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use clocksolve::{Limits, Puzzle, Solver, Strategy};

use super::args::Options;
use super::exit::Exit;

/// Whether the program is waiting for input. It has nothing to report then, so Ctrl-C can end it.
static IS_WAITING: AtomicBool = AtomicBool::new(false);
static IS_OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

pub struct Context {
    pub limits: Limits,
    pub has_time_limit: bool,
}

impl Context {
    pub fn new(options: &Options) -> anyhow::Result<Self> {
        match options.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let mut limits = Limits::default().memory(options.memory_limit);
        if let Some(deadline) = options.time_limit.and_then(|limit| Instant::now().checked_add(limit)) {
            limits = limits.deadline(deadline);
        }
        let watch = limits.watch();
        let mut first = None;
        ctrlc::set_handler(move || {
            // A wrapper such as `timeout` may deliver one interrupt twice.
            let insists = first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200);
            watch.interrupt();
            if insists || IS_WAITING.load(SeqCst) {
                std::process::exit(Exit::Interrupted.code().into());
            }
        })?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads.unwrap_or(0).into())
            .use_current_thread()
            .build_global()?;
        Ok(Context { limits, has_time_limit: options.time_limit.is_some() })
    }

    pub fn is_interrupted(&self) -> bool {
        self.limits.watch().is_interrupted()
    }

    pub fn solver<'a>(&self, puzzle: &'a Puzzle, strategy: Strategy) -> Solver<'a> {
        Solver::new(puzzle).strategy(strategy).limits(&self.limits)
    }
}

/// Input that may never come, and whose wait Ctrl-C ends.
pub struct Awaited<R>(pub R);

impl<R: Read> Read for Awaited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        IS_WAITING.store(true, SeqCst);
        let read = self.0.read(buffer);
        IS_WAITING.store(false, SeqCst);
        read
    }
}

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
