//! Reasons why no wiring can meet a brief, which need no search.

use num_bigint::BigUint;
use num_integer::Integer;

use super::brief::{Brief, Demand, subject};
use crate::algebra::prime_powers;
use crate::analysis::{Effort, Survey, product};
use crate::diagnostic::{Diagnostic, Error, counted};
use crate::file::Case;
use crate::model::{Goal, Order, Outcome, Puzzle, Turn};
use crate::solve::{Size, Solver};
use crate::tuning::DESIGN_MAX_CANDIDATES;
use crate::verify::why_unsolvable;

/// What can't be met, and why.
type Reason = Option<(Demand, String)>;

pub(super) fn reason(brief: &Brief) -> Result<Option<Diagnostic>, Error> {
    let space = &brief.space;
    let candidates = match space.switch_count {
        0 => Some(Vec::new()),
        _ if space.sizes.is_empty() => Some(Vec::new()),
        _ => space.all_switches(DESIGN_MAX_CANDIDATES),
    };
    let mut found = too_few_switches(brief, candidates.as_ref().map(Vec::len))
        .or_else(|| warning(brief))
        .or_else(|| brief.file.cases().iter().find_map(|case| of_case(brief, case)))
        .or_else(|| falling(brief));
    if found.is_none() && brief.file.puzzle().order() == Order::Irrelevant {
        found = too_few_wires(brief).or_else(|| too_few_sums(brief));
        found = if found.is_some() { found } else { quiet_pattern(brief)? };
    }
    if found.is_none() {
        found = with_no_switch(brief)?;
    }
    if let Some(all) = candidates.filter(|_| found.is_none()) {
        found = with_every_switch(brief, &space.puzzle_with(&all))?;
    }
    Ok(found.map(|(demand, reason)| impossible(brief, demand, &reason)))
}

pub(super) fn impossible(brief: &Brief, demand: Demand, reason: &str) -> Diagnostic {
    let message = format!("no wiring of {}, meets {}", brief.space.describe(), demand.title);
    demand.span.into_iter().fold(Diagnostic::error("no-design", message).advise(reason), Diagnostic::at)
}

/// No start has a higher least cost, under any wiring.
pub(super) fn highest_cost(brief: &Brief) -> u64 {
    let (puzzle, space) = (brief.file.puzzle(), &brief.space);
    let highest_price = puzzle.rules().iter().map(|rule| rule.cost).fold(1, u64::max);
    let mut highest = u64::MAX;
    if puzzle.order() == Order::Irrelevant {
        let of_new = space.rule.max_cost().saturating_mul(space.switch_count as u64);
        highest = puzzle.rules().iter().fold(of_new, |total, rule| total.saturating_add(rule.max_cost()));
    }
    if puzzle.quotas().is_empty() && puzzle.rules().iter().all(|rule| !rule.has_cap) {
        // A cheapest solution comes to no state twice.
        let states = puzzle.moduli().iter().fold(1, |states: u64, &modulus| states.saturating_mul(modulus.into()));
        let mut moves = states - 1;
        // Over a field, some solution presses no more switches than there are clocks.
        let modulus = puzzle.moduli()[0];
        let is_field =
            puzzle.moduli().iter().all(|&other| other == modulus) && prime_powers(modulus)[0].prime == modulus;
        if puzzle.order() == Order::Irrelevant && is_field {
            moves = moves.min(puzzle.clocks.count() as u64 * u64::from(modulus - 1));
        }
        highest = highest.min(moves.saturating_mul(highest_price));
    }
    highest
}

fn too_few_switches(brief: &Brief, candidates: Option<usize>) -> Reason {
    let count = candidates.filter(|&count| count < brief.space.switch_count)?;
    Some(match (brief.space.sizes.is_empty(), brief.space.sizes.end()) {
        (true, 0) => (Demand::new("the list of steps", None), "none of them can turn any clock".into()),
        (true, most) => {
            (Demand::new("the number of wires", None), format!("only {} can be turned", counted(most, "clock")))
        }
        (false, _) => {
            (Demand::no_warnings(None), format!("only {} would duplicate no other", counted(count, "such switch")))
        }
    })
}

/// New switches mend no warning but that about a clock which nothing turns.
fn warning(brief: &Brief) -> Reason {
    let warning = brief.file.warnings().into_iter().find(|warning| warning.code() != "unwired-clock")?;
    Some((Demand::no_warnings(warning.span()), warning.message().into()))
}

fn of_case(brief: &Brief, case: &Case) -> Reason {
    let (puzzle, required) = (brief.file.puzzle(), &brief.file.requirements);
    let has_main_target = case.target == *brief.file.target();
    let Some(costs) = &case.expect else {
        let reason = "`always_solvable` leaves no unsolvable start";
        return (has_main_target && required.always_solvable.is_some()).then(|| (Demand::expect(case), reason.into()));
    };
    let highest = highest_cost(brief);
    let bound = required.worst_case.as_ref().filter(|_| has_main_target).map_or(u64::MAX, |(most, _)| *most);
    let most = highest.min(bound).min(*costs.end());
    if *costs.start() > highest {
        return Some((Demand::expect(case), format!("no start can cost more than {highest}")));
    }
    if *costs.start() > bound {
        return Some((Demand::expect(case), format!("`worst_case` allows no cost above {bound}")));
    }
    let each_once =
        puzzle.rules().iter().fold(brief.space.switch_count as u64, |sum, rule| sum.saturating_add(rule.cost));
    if case.needs_every_switch() && each_once > most {
        let demand = Demand::of_case("needs_every_switch", case, case.needs_every_switch.clone());
        return Some((demand, format!("one press of each costs {each_once}, and the case can cost at most {most}")));
    }
    // A quota may call for a move that gains nothing.
    if required.not_greedy.is_some() && most <= 1 && puzzle.quotas().is_empty() {
        let demand = Demand::for_case("not_greedy", case, required.not_greedy.clone());
        return Some((demand, "a greedy player never misses a solution of one move".into()));
    }
    let (moves, span) = case.solution.as_ref()?;
    let named = brief.space.puzzle_with(&vec![Vec::new(); brief.space.switch_count]);
    let Err(Error::Invalid(faults)) = named.parse_moves(moves) else { return None };
    let help = faults[0].help().map_or(String::new(), |help| format!("; {help}"));
    Some((Demand::of_case("solution", case, span.clone()), format!("{}{help}", faults[0].message())))
}

fn falling(brief: &Brief) -> Reason {
    let span = brief.file.requirements.rising.clone()?;
    let mut floor: Option<(u64, &Case)> = None;
    for (costs, case) in brief.file.cases().iter().filter_map(|case| Some((case.expect.as_ref()?, case))) {
        if let Some((least, earlier)) = floor.filter(|(least, _)| least > costs.end()) {
            let (earlier, later) = (subject(earlier), subject(case));
            let reason = format!("{earlier} costs at least {least}, and {later} after it at most {}", costs.end());
            return Some((Demand::new("`rising`", span), reason));
        }
        floor = floor.filter(|(least, _)| least >= costs.start()).or(Some((*costs.start(), case)));
    }
    None
}

/// The moduli of the clocks that the file's target fixes; for `"same"`, of their differences.
fn fixed_moduli(brief: &Brief) -> Option<Vec<u32>> {
    let moduli = brief.file.puzzle().moduli();
    match brief.file.target().goal() {
        Goal::Positions(wanted) => {
            Some(wanted.iter().zip(moduli).filter_map(|(at, &modulus)| at.and(Some(modulus))).collect())
        }
        Goal::Same => Some(moduli[1..].to_vec()),
        Goal::Patterns(_) | Goal::Formulas(_) => None,
    }
}

/// Each clock that may be off target needs a wire. This and the next two are for presses that commute.
fn too_few_wires(brief: &Brief) -> Reason {
    let (file, space) = (brief.file, &brief.space);
    let mut is_turned = vec![false; file.puzzle().clocks.count()];
    (0..file.puzzle().rules().len())
        .flat_map(|switch| file.puzzle().changed_clocks(switch))
        .for_each(|clock| is_turned[clock] = true);
    let all_demand = match &file.requirements.always_solvable {
        Some(span) => Some(Demand::new("`always_solvable`", span.clone())),
        None => (file.cases().is_empty() && file.start().is_none()).then(|| Demand::no_warnings(None)),
    };
    let of_all = all_demand.map(|demand| (demand, None, file.target()));
    let solvable = brief.given().filter(|case| case.expect.is_some());
    let of_cases = solvable.map(|case| (Demand::expect(case), Some(case.start.positions()), &case.target));
    let wires = space.switch_count * space.sizes.end();
    let mut needed = 0;
    for (demand, start, target) in of_all.into_iter().chain(of_cases) {
        for (clock, wanted) in target.positions().into_iter().flatten().enumerate() {
            if wanted.is_some_and(|wanted| start.is_none_or(|start| start[clock] != wanted)) {
                needed += usize::from(!std::mem::replace(&mut is_turned[clock], true));
            }
        }
        if needed > wires {
            return Some((
                demand,
                format!("{} must get a wire, and there are at most {wires}", counted(needed, "clock")),
            ));
        }
    }
    None
}

/// `always_solvable` takes as many sums of presses as there are states.
fn too_few_sums(brief: &Brief) -> Reason {
    let (puzzle, required) = (brief.file.puzzle(), &brief.file.requirements);
    let (span, moduli) = (required.always_solvable.clone()?, fixed_moduli(brief)?);
    let switches = puzzle.rules().len() + brief.space.switch_count;
    // Modulo a prime, the clocks whose moduli it divides make a vector space, which the switches must span.
    let mut distinct = moduli.clone();
    distinct.sort_unstable();
    distinct.dedup();
    for prime in distinct.into_iter().flat_map(prime_powers).map(|ring| ring.prime) {
        let dimension = moduli.iter().filter(|&&modulus| Integer::is_multiple_of(&modulus, &prime)).count();
        if dimension > switches {
            let reason = format!(
                "modulo {prime} it takes {dimension} switches to set the clocks freely, and there are {switches}"
            );
            return Some((Demand::new("`always_solvable`", span), reason));
        }
    }
    let (most, span) = required.worst_case.clone()?;
    let new_moves = match brief.space.rule.turn {
        Turn::Forward => 1.0,
        Turn::Both => 2.0,
        Turn::Any => brief.space.rule.period as f64,
    };
    let given = Size::of(puzzle);
    let size = Size { moves: given.moves + new_moves * brief.space.switch_count as f64, cheapest: 1, ..given };
    let states: f64 = moduli.iter().map(|&modulus| f64::from(modulus)).product();
    // The bound is a float, so it gets room for rounding. It leaves out factors past the 1,024th.
    let is_short = size.moves.min(most as f64) <= 1024.0 && size.nodes_within(most) * (1.0 + 1e-9) < states;
    let reason = format!("there are fewer ways to make at most {} than states to solve", counted(most, "move"));
    is_short.then(|| (Demand::new("`worst_case` beside `always_solvable`", span), reason))
}

fn quiet_pattern(brief: &Brief) -> Result<Reason, Error> {
    let (file, space) = (brief.file, &brief.space);
    let Some((span, moduli)) = file.requirements.unique_solution.clone().zip(fixed_moduli(brief)) else {
        return Ok(None);
    };
    let counts = product(file.puzzle().rules().iter().map(|rule| rule.period));
    let effects = Survey::new(file.puzzle(), file.target(), Effort::Quick, &brief.budget)?.effects();
    let reason = if effects.is_some_and(|effects| effects != counts) {
        "the given switches have a quiet pattern already"
    } else if counts * BigUint::from(space.shortest_period()).pow(space.switch_count as u32) > product(moduli) {
        "there are more ways to press the switches than to set the clocks, so two must do the same"
    } else {
        return Ok(None);
    };
    Ok(Some((Demand::new("`unique_solution`", span), reason.into())))
}

/// Each start that the brief gives, with what a short search makes of it.
fn outcomes<'b>(brief: &'b Brief, puzzle: &Puzzle) -> Result<Vec<(&'b Case, Outcome)>, Error> {
    let mut solver = Solver::new(puzzle).limits(brief.limits).fewest_runs(false);
    solver.set_cross_check_work(0);
    brief.given().map(|case| Ok((case, solver.solve_briefly(&case.start, &case.target, &|_| true)?))).collect()
}

/// New switches take no solution away.
fn with_no_switch(brief: &Brief) -> Result<Reason, Error> {
    let is_too_easy = |(case, outcome): (&Case, Outcome)| {
        let cost = outcome.best()?.cost();
        let reason = format!("{} has a solution of cost {cost} without them", subject(case));
        case.expect.as_ref().is_none_or(|costs| cost < *costs.start()).then(|| (Demand::expect(case), reason))
    };
    Ok(outcomes(brief, brief.file.puzzle())?.into_iter().find_map(is_too_easy))
}

/// What can't be done with all the switches that are allowed can't be done with some of them.
fn with_every_switch(brief: &Brief, puzzle: &Puzzle) -> Result<Reason, Error> {
    if !puzzle.switches.faults(&puzzle.clocks).iter().all(|(_, fault)| fault.code() == "duplicate-name") {
        return Ok(None);
    }
    if let Some(span) = brief.file.requirements.always_solvable.clone().filter(|_| puzzle.order() == Order::Irrelevant)
    {
        let survey = Survey::new(puzzle, brief.file.target(), Effort::Quick, &brief.budget)?;
        if let Some(sum) = survey.equations.as_ref().and_then(|equations| equations.some_invariant()) {
            let reason = format!("no such switch changes this sum, modulo {}: {}", sum.modulus(), sum.formula(puzzle));
            return Ok(Some((Demand::new("`always_solvable`", span), reason)));
        }
    }
    let is_too_hard = |(case, outcome): (&Case, Outcome)| {
        let most = *case.expect.as_ref()?.end();
        let problem = match &outcome {
            Outcome::Unsolvable(proof) => {
                format!("is unsolvable. {}", why_unsolvable(puzzle, &case.start, &case.target, proof.as_ref()))
            }
            Outcome::Solved(_) | Outcome::Stopped(_) => {
                format!("costs at least {}", Some(outcome.lower_bound()).filter(|&bound| bound > most)?)
            }
        };
        Some((Demand::expect(case), format!("even with every such switch, {} {problem}", subject(case))))
    };
    Ok(outcomes(brief, puzzle)?.into_iter().find_map(is_too_hard))
}
