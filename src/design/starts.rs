//! Proposes starts for a case that has none: from a list of all where that is short, and else by playing backwards.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64;

use crate::engine::bfs::Census;
use crate::model::{Goal, Move, Order, Puzzle, Rule, State, Target, Turn};
use crate::sort;
use crate::verify::Player;

/// The most presses of one switch that are played one by one.
const MAX_RUN: u64 = 1 << 12;
/// The states that are drawn in search of one in which a formula holds.
const FORMULA_DRAWS: usize = 256;

/// The nodes whose costs are within `costs`, in random order but the nearest to `aim` first.
pub(super) fn nodes_near(census: &Census, costs: &RangeInclusive<u64>, aim: u64, random: &mut Pcg64) -> Vec<usize> {
    let (mut layers, mut first) = (Vec::new(), 0);
    for &(cost, count) in &census.levels {
        layers.extend(costs.contains(&cost).then(|| (cost.abs_diff(aim), first..first + count)));
        first += count;
    }
    sort::by_key(&mut layers, |(distance, _)| *distance);
    let mut layers: Vec<Vec<usize>> = layers.into_iter().map(|(_, nodes)| nodes.collect()).collect();
    layers.iter_mut().for_each(|layer| layer.shuffle(random));
    // Taking the costs in turn keeps a few tries from all going to one that can't work.
    let mut nodes = Vec::new();
    while !layers.is_empty() {
        for layer in &mut layers {
            nodes.extend(layer.drain(layer.len().saturating_sub(4)..));
        }
        layers.retain(|layer| !layer.is_empty());
    }
    nodes
}

pub(super) fn any_state(puzzle: &Puzzle, random: &mut Pcg64) -> Vec<u32> {
    puzzle.moduli().iter().map(|&modulus| random.random_range(0..modulus)).collect()
}

/// The state whose positions are the digits of `number`.
pub(super) fn nth_state(puzzle: &Puzzle, mut number: usize) -> State {
    State::new(puzzle.moduli().iter().map(|&modulus| {
        let position = number % modulus as usize;
        number /= modulus as usize;
        position as u32
    }))
}

/// A state that meets the target or, if a formula keeps that hidden, any state.
pub(super) fn any_goal(puzzle: &Puzzle, target: &Target, random: &mut Pcg64) -> Vec<u32> {
    let mut positions = any_state(puzzle, random);
    match target.goal() {
        Goal::Positions(wanted) => {
            positions.iter_mut().zip(&**wanted).for_each(|(at, wanted)| *at = wanted.unwrap_or(*at))
        }
        Goal::Same => positions = vec![positions[0]; positions.len()],
        Goal::Patterns(patterns) => {
            for term in patterns.choose(random).into_iter().flat_map(|pattern| pattern.terms()) {
                let index = random.random_range(0..term.allowed.count().max(1));
                positions[term.clock as usize] = term.allowed.nth(index).unwrap_or(0);
            }
        }
        Goal::Formulas(_) => {
            let player = Player::new(puzzle, target);
            let mut drawn = std::iter::repeat_with(|| any_state(puzzle, random)).take(FORMULA_DRAWS);
            return drawn.find(|state| player.has_won(&player.begin(state)) == Ok(true)).unwrap_or(positions);
        }
    }
    positions
}

/// The most presses of a switch that a cheapest solution is likely to have.
pub(super) fn most_presses(order: Order, rule: &Rule) -> u64 {
    match order {
        Order::Irrelevant => rule.most_presses(),
        Order::Unreduced | Order::Matters => rule.cap.min(MAX_RUN).min(2 * rule.period.max(2)),
    }
}

pub(super) fn price(rule: &Rule, count: i64) -> u64 {
    let moves = if rule.turn == Turn::Any { u64::from(count != 0) } else { count.unsigned_abs() };
    moves.saturating_mul(rule.cost)
}

pub(super) fn total_price(rules: &[Rule], counts: &[i64]) -> u64 {
    rules.iter().zip(counts).fold(0, |total, (rule, &count)| total.saturating_add(price(rule, count)))
}

/// Presses random switches further until `counts` cost about `aim`; first each once, if it `needs_every_switch`.
pub(super) fn add_presses(puzzle: &Puzzle, counts: &mut [i64], aim: u64, needs_every_switch: bool, random: &mut Pcg64) {
    let (rules, order) = (puzzle.rules(), puzzle.order());
    let press = |rule: &Rule, count: &mut i64, moves: u64, random: &mut Pcg64| {
        let presses = if rule.turn == Turn::Any { random.random_range(1..=most_presses(order, rule)) } else { moves };
        let goes_back = *count < 0 || (*count == 0 && rule.turn != Turn::Forward && random.random());
        *count += if goes_back { -(presses as i64) } else { presses as i64 };
    };
    let mut open: Vec<usize> = (0..rules.len()).filter(|&switch| most_presses(order, &rules[switch]) > 0).collect();
    for &switch in open.iter().filter(|_| needs_every_switch) {
        if counts[switch] == 0 {
            press(&rules[switch], &mut counts[switch], 1, random);
        }
    }
    let mut left = aim.saturating_sub(total_price(rules, counts));
    while left > 0 && !open.is_empty() {
        let index = random.random_range(0..open.len());
        let (rule, count) = (&rules[open[index]], &mut counts[open[index]]);
        let room = match rule.turn {
            Turn::Any => u64::from(*count == 0),
            Turn::Forward | Turn::Both => most_presses(order, rule).saturating_sub(count.unsigned_abs()),
        };
        let room = room.min(left / rule.cost);
        if room == 0 {
            open.swap_remove(index);
            continue;
        }
        // One press at a time would take too long over a long period.
        let moves = random.random_range(1..=(left / rule.cost / open.len() as u64).clamp(1, room));
        press(rule, count, moves, random);
        left -= moves * rule.cost;
    }
}

/// Moves with these counts, in an order that is random where that matters.
pub(super) fn moves_of(puzzle: &Puzzle, counts: &[i64], random: &mut Pcg64) -> Vec<Move> {
    let mut moves = Vec::new();
    for (switch, (&count, rule)) in counts.iter().zip(puzzle.rules()).enumerate().filter(|(_, (count, _))| **count != 0)
    {
        if puzzle.order_matters() && rule.turn != Turn::Any {
            moves.extend(std::iter::repeat_n(Move::new(switch, count.signum()), count.unsigned_abs() as usize));
        } else {
            moves.push(Move::new(switch, count));
        }
    }
    moves.shuffle(random);
    moves
}

/// Takes `moves` back from a goal, last first. One that is refused waits for a later turn, and may never get it.
/// So this is only a guess at a start that they solve.
pub(super) fn unwound(puzzle: &Puzzle, target: &Target, mut moves: Vec<Move>, random: &mut Pcg64) -> State {
    let mut player = Player::new(puzzle, target);
    let mut situation = player.begin(&any_goal(puzzle, target, random));
    moves.reverse();
    if puzzle.order_matters() {
        moves.retain(|step| step.times.unsigned_abs() <= MAX_RUN);
    }
    loop {
        let waiting = moves.len();
        moves.retain(|step| {
            player.press(&mut situation, Move::new(step.switch, step.times.saturating_neg())) != Ok(true)
        });
        if moves.len() == waiting {
            return State::new(situation.positions);
        }
    }
}
