//! The library behind a worker: one JSON request in, one JSON reply out.

mod mend;
mod question;
mod reply;
mod save;

use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::question::Question;
use crate::reply::Failure;

/// `app/worker.js` provides these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(best: Option<u64>, lower_bound: u64);

    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// `app/solver.js` declares the same requests, with the shapes of their replies.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Catalogue,
    Open { question: Question },
    Solve { question: Question, milliseconds: Option<u64> },
    Mend { question: Question, milliseconds: u64 },
    Explain { question: Question },
    Analyze { question: Question, is_full: bool },
    Lint { question: Question },
    Check { question: Question },
    Save { question: Question },
}

/// A panic and a failed allocation end in the same trap. This hook tells the first from the second.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
}

/// The reply to a request.
///
/// # Errors
/// What is wrong with the request or its puzzle, as a JSON list of findings.
#[wasm_bindgen]
pub fn respond(request: &str) -> Result<String, String> {
    let request = serde_json::from_str(request).map_err(|error| Failure::plain("bad-request", error));
    request.and_then(dispatch).map_err(|failure| reply::json(&failure))
}

fn dispatch(request: Request) -> Result<String, Failure> {
    match request {
        Request::Catalogue => reply::catalogue(),
        Request::Open { question } => reply::open(&question),
        Request::Solve { question, milliseconds } => reply::solve(&question, milliseconds),
        Request::Mend { question, milliseconds } => reply::mend(&question, milliseconds),
        Request::Explain { question } => reply::explain(&question),
        Request::Analyze { question, is_full } => reply::analyze(&question, is_full),
        Request::Lint { question } => reply::lint(&question),
        Request::Check { question } => reply::check(&question),
        Request::Save { question } => save::file_text(&question).map(|text| reply::json(&text)),
    }
}
