//! A self-contained page on which to play. Its scripts and styles are in `web/play`, which the solver
//! in a browser uses too.

mod formulas;
mod game;
mod rules;

use maud::{DOCTYPE, PreEscaped, html};

pub use self::game::{Game, Level};
use crate::Outcome;
use crate::render::json;
use crate::render::words::{escaped, fit_for_html};
use crate::{Challenge, PuzzleFile};

/// The browser itself then holds the page to its promise of no network use.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const STYLE: &str = concat!(include_str!("../../../web/play/base.css"), include_str!("../../../web/play/board.css"));
/// The last one starts the page.
const MODULES: [&str; 21] = [
    include_str!("../../../web/play/puzzle.js"),
    include_str!("../../../web/play/values.js"),
    include_str!("../../../web/play/setting.js"),
    include_str!("../../../web/play/formula.js"),
    include_str!("../../../web/play/rules.js"),
    include_str!("../../../web/play/motion.js"),
    include_str!("../../../web/play/pieces.js"),
    include_str!("../../../web/play/gestures.js"),
    include_str!("../../../web/play/words.js"),
    include_str!("../../../web/play/store.js"),
    include_str!("../../../web/play/game.js"),
    include_str!("../../../web/play/search.js"),
    include_str!("../../../web/play/guide.js"),
    include_str!("../../../web/play/dom.js"),
    include_str!("../../../web/play/cell.js"),
    include_str!("../../../web/play/folding.js"),
    include_str!("../../../web/play/board.js"),
    include_str!("../../../web/play/controls.js"),
    include_str!("../../../web/play/hand.js"),
    include_str!("../../../web/play/player.js"),
    include_str!("../../../web/play/pack.js"),
];

/// A puzzle and its levels. A level without an outcome is played without help or a least cost.
pub type Entry = (PuzzleFile, Vec<(Challenge, Option<Outcome>)>);

/// The pack has at least one level.
pub fn html(title: &str, pack: &[Entry]) -> String {
    let games: Vec<Game> = pack.iter().map(|(file, levels)| Game::new(file, levels)).collect();
    let data = json::escaped(&serde_json::to_string(&games).expect("all keys are text"));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (escaped(title)) }
                style { (PreEscaped(STYLE)) }
            }
            // As an attribute, the data is escaped like any other text.
            body data-pack=(data) {
                noscript { "This puzzle needs JavaScript." }
                script type="module" { (PreEscaped(script())) }
            }
        }
        "\n"
    };
    fit_for_html(&page.0)
}

/// What `export --to json` writes of a puzzle. It has the levels only if a formula stands in some target, and
/// never their solutions.
pub fn rules(file: &PuzzleFile) -> Vec<u8> {
    let mut targets = file.cases().iter().map(|case| case.target()).chain([file.target()]);
    let levels = if targets.any(|target| target.formulas().is_some()) { file.challenges() } else { Vec::new() };
    let levels: Vec<_> = levels.into_iter().map(|level| (level, None)).collect();
    json::line(&Game::new(file, &levels))
}

/// The modules as one, so that no bundler is needed. For this each of their imports takes one line
/// and renames nothing, and no two of them declare the same name.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
