//! A start as an integer program in the CPLEX LP format.
//!
//! For each clock that the target fixes: Σ step × count − modulus × laps = target − start.

use std::fmt::Write;

use crate::render::{Challenge, Titled};
use crate::{Diagnostic, Error, Overflow, Puzzle, Turn};

/// Some readers limit the length of a line.
const TERMS_PER_LINE: usize = 8;

/// A coefficient, and the index of its variable.
type Term = (i128, usize);

#[derive(Default)]
struct Model {
    /// Each with its bounds.
    variables: Vec<(String, i128, i128)>,
    objective: Vec<Term>,
    constraints: Vec<(String, Vec<Term>, String)>,
}

pub fn check_applies(puzzle: &Puzzle) -> Result<(), Error> {
    if puzzle.overflow() == Overflow::Block {
        let message = "there is no LP model for `overflow = \"block\"`: the order of presses matters there, and a model of press counts can't express it";
        return Err(Diagnostic::error("no-model", message).into());
    }
    Ok(())
}

pub fn model(titled: &Titled, level: &Challenge) -> String {
    let puzzle = titled.file.puzzle();
    let mut model = Model::default();
    let mut turns: Vec<Vec<Term>> = vec![Vec::new(); puzzle.clocks().len()];
    let moduli: Vec<i128> = puzzle.clocks().map(|clock| clock.modulus().into()).collect();
    // Names hold no line breaks, so they stay within their comments.
    let mut text = format!("\\ {}: the least objective is the least cost.\n", titled.title);
    text += "\\ xN and bN: presses of switch N, forwards and backwards. uN: whether it is used. kN: laps of clock N.\n";
    for (index, switch) in puzzle.switches().enumerate() {
        let _ = writeln!(text, "\\ x{index} is switch {:.200}", switch.name());
        let (period, cost) = (i128::from(switch.period().unwrap_or(1)), i128::from(switch.cost()));
        let longest = if switch.turn() == Turn::Both { period / 2 } else { period - 1 };
        let most = switch.max_presses().map_or(longest, |cap| longest.min(cap.into()));
        let forwards = model.variable(format!("x{index}"), 0, most);
        // Going both ways only adds cost, so capping each direction is enough.
        let backwards = (switch.turn() == Turn::Both).then(|| model.variable(format!("b{index}"), 0, most));
        if switch.turn() == Turn::Any {
            let used = model.variable(format!("u{index}"), 0, 1);
            model.constraints.push((format!("use{index}"), vec![(1, forwards), (-most, used)], "<= 0".into()));
            model.objective.push((cost, used));
        } else {
            model.objective.extend([forwards].into_iter().chain(backwards).map(|variable| (cost, variable)));
        }
        for (clock, step) in switch.wires() {
            let step = i128::from(step) % moduli[clock];
            turns[clock].extend([(step, forwards)].into_iter().chain(backwards.map(|variable| (-step, variable))));
        }
    }
    let face = level.target.positions().is_none().then(|| model.variable("face".into(), 0, moduli[0] - 1));
    for (clock, mut terms) in turns.into_iter().enumerate() {
        let Some(wanted) = level.target.positions().map_or(Some(0), |wanted| wanted[clock]) else { continue };
        let distance = i128::from(wanted) - i128::from(level.start.positions()[clock]);
        terms.extend(face.map(|face| (-1, face)));
        let extremes = terms.iter().map(|&(step, variable)| step * model.variables[variable].2);
        let (least, most) =
            extremes.fold((-distance, -distance), |(least, most), turn| (least + turn.min(0), most + turn.max(0)));
        let laps = model.variable(format!("k{clock}"), least.div_euclid(moduli[clock]), most.div_euclid(moduli[clock]));
        terms.push((-moduli[clock], laps));
        model.constraints.push((format!("clock{clock}"), terms, format!("= {distance}")));
    }
    text + &model.text()
}

impl Model {
    fn variable(&mut self, name: String, least: i128, most: i128) -> usize {
        self.variables.push((name, least, most));
        self.variables.len() - 1
    }

    fn sum(&self, terms: &[Term]) -> String {
        let written = terms.iter().filter(|term| term.0 != 0).map(|&(factor, variable)| {
            format!("{} {} {}", if factor < 0 { '-' } else { '+' }, factor.abs(), self.variables[variable].0)
        });
        in_lines(written.collect())
    }

    fn text(&self) -> String {
        let constraints =
            self.constraints.iter().map(|(name, terms, relation)| format!(" {name}: {} {relation}\n", self.sum(terms)));
        let bounds = self.variables.iter().map(|(name, least, most)| format!(" {least} <= {name} <= {most}\n"));
        format!(
            "Minimize\n cost: {}\nSubject To\n{}Bounds\n{}General\n {}\nEnd\n",
            self.sum(&self.objective),
            constraints.collect::<String>(),
            bounds.collect::<String>(),
            in_lines(self.variables.iter().map(|variable| variable.0.clone()).collect()),
        )
    }
}

fn in_lines(words: Vec<String>) -> String {
    words.chunks(TERMS_PER_LINE).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n  ")
}
