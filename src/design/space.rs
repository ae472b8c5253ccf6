//! The wirings that a request allows, and the moves from one to another.

use std::ops::RangeInclusive;

use num_integer::Integer;
use petgraph::unionfind::UnionFind;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64;
use rustc_hash::FxHashSet;

use super::DesignRequest;
use super::write::Template;
use crate::diagnostic::{Diagnostic, Error, counted};
use crate::file::PuzzleFile;
use crate::model::{Behaviour, Overflow, Puzzle, Quota, Rule, Switches, Turn, Wire, listed};

const MAX_SWITCHES: usize = 1000;
const MAX_CLOCKS: usize = 10_000;
const MAX_STEPS: usize = 64;
/// A draw or a change that keeps making a twin of another switch is given up after so many tries.
const MAX_DRAWS: usize = 64;

/// The wires of one new switch, by rising clock.
pub(super) type Wires = Vec<Wire>;
/// The new switches.
pub(super) type Wiring = Vec<Wires>;
/// The form in which switches that do the same are equal.
type Press = Vec<(u32, i32)>;

pub(super) struct Space<'a> {
    /// With the switches that were given.
    pub puzzle: &'a Puzzle,
    pub switch_count: usize,
    /// How many clocks a switch turns. It is empty if the request asks for more than there are.
    pub sizes: RangeInclusive<usize>,
    /// That of every new switch, with a period that none exceeds.
    pub rule: Rule,
    /// Empty where the file's switches have no names.
    pub names: Vec<String>,
    /// For each clock, the allowed steps that can move it, without two that do the same.
    steps: Vec<Vec<i32>>,
    /// The clocks that have any.
    clocks: Vec<u32>,
    /// What `check` would call a duplicate of a given switch.
    taken: FxHashSet<Press>,
}

impl<'a> Space<'a> {
    pub fn new(request: &DesignRequest, file: &'a PuzzleFile, template: &Template) -> Result<Self, Error> {
        let puzzle = file.puzzle();
        check_request(request, puzzle, template)?;
        let steps_of = |clock: usize| {
            let wraps = puzzle.overflow_of(clock) == Overflow::Wrap;
            let mut steps = match &request.steps[..] {
                [] if wraps || !template.takes_steps() => vec![1],
                [] => vec![1, -1],
                steps => steps.to_vec(),
            };
            let mut seen = FxHashSet::from_iter([0]);
            let is_too_long = |step: i32| {
                puzzle.overflow_of(clock) == Overflow::Block && step.unsigned_abs() >= puzzle.moduli()[clock]
            };
            steps
                .retain(|&step| !is_too_long(step) && seen.insert(reduced(puzzle, Wire { clock: clock as u32, step })));
            steps
        };
        let steps: Vec<Vec<i32>> = (0..puzzle.clocks.count()).map(steps_of).collect();
        let clocks: Vec<u32> =
            (0..).zip(&steps).filter(|(_, steps)| !steps.is_empty()).map(|(clock, _)| clock).collect();
        let sizes = *request.wires.start()..=clocks.len().min(*request.wires.end());
        let mut space = Space {
            puzzle,
            switch_count: request.switches,
            rule: Rule { period: longest_period(puzzle, *sizes.end()), ..Rule::new(file.turn) },
            sizes,
            names: if template.takes_names() { names(puzzle, request.switches) } else { Vec::new() },
            steps,
            clocks,
            taken: FxHashSet::default(),
        };
        for (switch, rule) in puzzle.rules().iter().enumerate() {
            let is_counted = Quota::index_of(puzzle.quotas(), switch).is_some();
            if puzzle.behaviour(switch) == Behaviour::PLAIN && !is_counted && rule.cap > 0 {
                space.taken.insert(space.press(puzzle.wires(switch), 1));
                if rule.turn != Turn::Forward && file.turn != Turn::Forward {
                    space.taken.insert(space.press(puzzle.wires(switch), -1));
                }
            }
        }
        Ok(space)
    }

    /// Such as `5 switches that each turn 2 to 3 clocks by 1`.
    pub fn describe(&self) -> String {
        let mut steps: Vec<i32> = self.steps.iter().flatten().copied().collect();
        steps.sort_unstable_by_key(|&step| (step.unsigned_abs(), step < 0));
        steps.dedup();
        let by = if steps.is_empty() { "" } else { " by " };
        let steps = listed(steps.iter().map(i32::to_string), 8, ", ", " or ");
        let clocks = match (*self.sizes.start(), *self.sizes.end()) {
            (fewest, most) if fewest >= most => counted(fewest, "clock"),
            (fewest, most) => format!("{fewest} to {most} clocks"),
        };
        format!("{}, each turning {clocks}{by}{steps}", counted(self.switch_count, "new switch"))
    }

    /// The puzzle with these switches after those that were given.
    pub fn puzzle_with(&self, wiring: &[Wires]) -> Puzzle {
        let mut switches = Switches::clone(&self.puzzle.switches);
        switches.names.extend((switches.count()..).zip(self.names.iter().take(wiring.len()).cloned()));
        for wires in wiring {
            switches.push(
                &self.puzzle.clocks,
                wires.iter().map(|wire| (wire.clock as usize, wire.step.into())),
                self.rule,
            );
        }
        self.puzzle.with_switches(switches)
    }

    fn press(&self, wires: &[Wire], direction: i32) -> Press {
        let directed =
            |&Wire { clock, step }| (clock, reduced(self.puzzle, Wire { clock, step: step.saturating_mul(direction) }));
        let mut press: Press = wires.iter().map(directed).filter(|&(_, step)| step != 0).collect();
        press.sort_unstable();
        press
    }

    /// All that a switch does the same as: itself, and if it goes both ways its opposite.
    fn presses(&self, wires: &[Wire]) -> impl Iterator<Item = Press> {
        self.rule.turn.directions().iter().map(move |&direction| self.press(wires, direction as i32))
    }

    /// Whether `wires` would be a duplicate of a given switch, or of one of `others`.
    fn is_twin<'w>(&self, wires: &[Wire], others: impl Iterator<Item = &'w Wires>) -> bool {
        let clock = |wire: &Wire| wire.clock;
        let mut on_same_clocks = others.filter(|other| other.iter().map(clock).eq(wires.iter().map(clock)));
        (!self.taken.is_empty() && self.taken.contains(&self.press(wires, 1)))
            || on_same_clocks.any(|other| self.presses(wires).any(|press| press == self.press(other, 1)))
    }

    /// Every switch that could be added, but just one of those that do the same. `None` if that is about `most` or more.
    pub fn all_switches(&self, most: usize) -> Option<Vec<Wires>> {
        let (mut all, mut seen) = (Vec::new(), self.taken.clone());
        // Each with the index in `clocks` from which it may grow.
        let mut open = vec![(Wires::new(), 0)];
        let mut visits = 0;
        while let Some((wires, next)) = open.pop() {
            let missing = self.sizes.start().saturating_sub(wires.len() + 1);
            let further = if wires.len() < *self.sizes.end() { next..self.clocks.len() - missing } else { 0..0 };
            for index in further {
                let clock = self.clocks[index];
                for &step in &self.steps[clock as usize] {
                    open.push(([&wires[..], &[Wire { clock, step }]].concat(), index + 1));
                    visits += 1 + wires.len();
                }
            }
            if self.sizes.contains(&wires.len()) && !seen.contains(&self.press(&wires, 1)) {
                seen.extend(self.presses(&wires));
                all.push(wires);
            }
            if all.len() > most || visits > 256 * most {
                return None;
            }
        }
        Some(all)
    }

    /// Deals the clocks out like cards, so that all are wired if the wires suffice. `None` if it kept making twins.
    pub fn draw(&self, random: &mut Pcg64) -> Option<Wiring> {
        let mut wiring = Wiring::new();
        let mut deck: Vec<u32> = Vec::new();
        let mut failures = 0;
        while wiring.len() < self.switch_count {
            let size = random.random_range(self.sizes.clone());
            let mut wires = Wires::new();
            while wires.len() < size {
                if deck.is_empty() {
                    deck.clone_from(&self.clocks);
                    deck.shuffle(random);
                }
                let clock = deck.pop()?;
                if let Err(place) = wires.binary_search_by_key(&clock, |wire| wire.clock) {
                    wires.insert(place, self.wire(clock, random));
                }
            }
            if !self.is_twin(&wires, wiring.iter()) {
                wiring.push(wires);
            } else if failures < MAX_DRAWS * self.switch_count {
                failures += 1;
            } else {
                return None;
            }
        }
        Some(wiring)
    }

    fn wire(&self, clock: u32, random: &mut Pcg64) -> Wire {
        Wire { clock, step: self.steps[clock as usize].choose(random).copied().unwrap_or(1) }
    }

    /// One switch with a wire added, cut, moved or given another step. `None` if that draw is not allowed.
    pub fn rewired(&self, wiring: &Wiring, random: &mut Pcg64) -> Option<(usize, Wires)> {
        let switch = random.random_range(0..wiring.len().max(1));
        let mut wires = wiring.get(switch)?.clone();
        let (cuts, adds) = [(true, true), (true, true), (true, false), (false, true)][random.random_range(0..4)];
        if cuts {
            wires.remove(random.random_range(0..wires.len()));
        }
        if adds {
            let clock = *self.clocks.choose(random)?;
            let place = wires.binary_search_by_key(&clock, |wire| wire.clock).err()?;
            wires.insert(place, self.wire(clock, random));
        }
        let is_new = self.sizes.contains(&wires.len()) && !self.is_twin(&wires, wiring.iter());
        is_new.then_some((switch, wires))
    }

    /// A wiring that differs in a wire, or now and then in a few.
    pub fn neighbour(&self, wiring: &Wiring, random: &mut Pcg64) -> Wiring {
        let mut changed = wiring.clone();
        for _ in 0..MAX_DRAWS {
            let Some((switch, wires)) = self.rewired(&changed, random) else { continue };
            changed[switch] = wires;
            if random.random_ratio(3, 4) {
                break;
            }
        }
        changed
    }

    /// No new switch has a shorter period, where clocks wrap: that is a multiple of the period of each wire.
    pub fn shortest_period(&self) -> u32 {
        let periods =
            self.steps.iter().zip(self.puzzle.moduli()).flat_map(|(steps, &modulus)| {
                steps.iter().map(move |step| modulus / modulus.gcd(&step.unsigned_abs()))
            });
        periods.min().unwrap_or(1)
    }

    /// No wiring leaves fewer [`parts`].
    pub fn fewest_parts(&self) -> usize {
        parts(self.puzzle).saturating_sub(self.switch_count * self.sizes.end().saturating_sub(1)).max(1)
    }
}

/// The groups of clocks that no switch connects. A clock that none turns is a group.
pub(super) fn parts(puzzle: &Puzzle) -> usize {
    let mut sets = UnionFind::new(puzzle.clocks.count());
    let mut parts = puzzle.clocks.count();
    for switch in 0..puzzle.rules().len() {
        parts -= puzzle.changed_clocks(switch).windows(2).filter(|pair| sets.union(pair[0], pair[1])).count();
    }
    parts
}

fn check_request(request: &DesignRequest, puzzle: &Puzzle, template: &Template) -> Result<(), Diagnostic> {
    let sizes = [
        (request.switches, MAX_SWITCHES, "new switch"),
        (puzzle.clocks.count(), MAX_CLOCKS, "clock"),
        (request.steps.len(), MAX_STEPS, "different step"),
    ];
    if let Some((_, most, things)) = sizes.into_iter().find(|(count, most, _)| count > most) {
        return Err(Diagnostic::error("limit", format!("a design can have at most {}", counted(most, things))));
    }
    if request.wires.is_empty() || *request.wires.start() == 0 {
        return Err(
            Diagnostic::error("usage", "a switch must turn at least one clock").advise("give wires such as 2..3")
        );
    }
    if request.steps.contains(&0) {
        return Err(Diagnostic::error("usage", "a step of 0 turns no clock").advise("give steps such as 1,-1"));
    }
    if !template.takes_steps() && request.steps.iter().any(|&step| step != 1) {
        let fault = Diagnostic::error("usage", "`switches` can hold no step but 1");
        return Err(fault.advise("write the brief's switches as [[switch]] tables"));
    }
    Ok(())
}

fn reduced(puzzle: &Puzzle, wire: Wire) -> i32 {
    match puzzle.overflow_of(wire.clock as usize) {
        Overflow::Wrap => puzzle.residue(wire) as i32,
        Overflow::Block | Overflow::Clamp => wire.step,
    }
}

/// A switch's period divides the least common multiple of its clocks' moduli.
fn longest_period(puzzle: &Puzzle, wire_count: usize) -> u64 {
    let mut moduli: Vec<u64> = puzzle.moduli().iter().map(|&modulus| modulus.into()).collect();
    moduli.sort_unstable();
    moduli.dedup();
    let of_all = moduli.iter().try_fold(1, |common: u64, modulus| common.checked_mul(modulus / common.gcd(modulus)));
    let of_largest =
        moduli.iter().rev().take(wire_count).fold(1, |product: u64, &modulus| product.saturating_mul(modulus));
    of_largest.min(of_all.unwrap_or(u64::MAX)).min(1 << 62)
}

/// `A`, `B` and so on, or `S1`, `S2` where letters would run out or be mistaken. `diff` goes by names.
fn names(puzzle: &Puzzle, count: usize) -> Vec<String> {
    let in_use = puzzle.clocks().map(|clock| clock.name()).chain(puzzle.switches().map(|switch| switch.name()));
    let in_use: FxHashSet<String> = in_use.map(|name| name.to_uppercase()).collect();
    let is_free = |name: &String| !in_use.contains(name);
    let letters: Vec<String> = ('A'..='Z').map(String::from).filter(is_free).take(count).collect();
    let is_letter = |name: &str| name.len() == 1 && name.starts_with(char::is_alphabetic);
    if letters.len() == count && !puzzle.clocks().any(|clock| is_letter(&clock.name())) {
        return letters;
    }
    (1..).map(|number| format!("S{number}")).filter(is_free).take(count).collect()
}
