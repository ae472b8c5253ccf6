//! Finds a start for a case that has none.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Halt, Obstacle, Stage, Trial};
use crate::budget::Stop;
use crate::design::brief::{Demand, subject};
use crate::design::starts;
use crate::engine::bfs::Census;
use crate::file::Case;
use crate::model::{Order, Solution, State};
use crate::problem::Problem;
use crate::solve::Size;
use crate::tuning::{DESIGN_LARGE_GRAPH, DESIGN_SMALL_GRAPH, DESIGN_STARTS, DESIGN_SURVEY_WORK};

/// The search for one case's start.
struct Choice {
    /// With the start that is being tried.
    case: Case,
    costs: Option<RangeInclusive<u64>>,
    /// A start that will do, with its cheapest solution, and whether it is a blemish.
    found: Option<(State, Option<Solution>, bool)>,
    closest: Option<Box<Obstacle>>,
    /// Whether every failure so far would hold whichever starts the other cases had got.
    is_certain: bool,
}

impl Choice {
    fn is_made(&self) -> bool {
        self.found.as_ref().is_some_and(|(.., is_blemish)| !is_blemish)
    }

    fn note(&mut self, halt: Halt) -> Result<(), Halt> {
        let Halt::Obstacle(obstacle) = halt else { return Err(halt) };
        self.is_certain &= obstacle.is_certain && obstacle.progress.stage != Stage::Distinct;
        if self.closest.as_ref().is_none_or(|closest| closest.progress < obstacle.progress) {
            self.closest = Some(obstacle);
        }
        Ok(())
    }
}

impl Trial<'_> {
    pub(super) fn choose_start(&mut self, index: usize) -> Result<State, Halt> {
        let case = &self.brief.file.cases()[index];
        let mut choice =
            Choice { case: case.clone(), costs: case.expect(), found: None, closest: None, is_certain: true };
        let sharers = self.leave_room(index, &mut choice);
        match choice.costs.clone() {
            None => self.seek_unsolvable(&mut choice)?,
            Some(costs) if costs.is_empty() => choice.note(self.wrong_cost(case, &costs, *costs.start()))?,
            Some(costs) => match if case.solution.is_none() { self.census(index)? } else { None } {
                Some(census) => self.seek_in_census(&census, &mut choice, &costs, sharers)?,
                None => self.seek_backwards(&mut choice, &costs, sharers)?,
            },
        }
        let Some((start, solution, is_blemish)) = choice.found else {
            let none = || self.fail(Demand::expect(case), Stage::Solvable, 0, "no state meets the target");
            let halt = choice.closest.map_or_else(none, Halt::Obstacle);
            return Err(if choice.is_certain { halt } else { halt.uncertain() });
        };
        self.poor_starts += usize::from(is_blemish);
        self.keep(index, &start, solution)?;
        Ok(start)
    }

    /// Narrows the costs to what `rising` leaves, and returns how many cases from this one on share their upper end.
    fn leave_room(&self, index: usize, choice: &mut Choice) -> u64 {
        let Some(costs) = choice.costs.as_mut().filter(|_| self.brief.file.requirements.rising.is_some()) else {
            return 1;
        };
        let known =
            self.brief.file.cases().iter().zip(self.solutions.iter().map(|known| known.as_ref().map(Solution::cost)));
        let (mut least, mut most, mut sharers) = (*costs.start(), *costs.end(), 1);
        for (case, cost) in known.clone().take(index) {
            if let Some(cost) = cost.filter(|&cost| cost > least) {
                least = cost;
                choice.is_certain &= case.has_start || case.expect.as_ref().is_some_and(|own| *own.start() == cost);
            }
        }
        for (later, (case, cost)) in (2..).zip(known.skip(index + 1).filter(|(case, _)| case.expect.is_some())) {
            let end = cost.or(case.expect.as_ref().map(|costs| *costs.end())).unwrap_or(u64::MAX);
            if end <= most {
                (most, sharers) = (end, later);
            }
        }
        *costs = least..=most;
        sharers
    }

    /// A cost to try for, where none above `highest` is to be had. Cases that rise spread out.
    fn aim(&mut self, costs: &RangeInclusive<u64>, highest: u64, sharers: u64) -> u64 {
        let least = *costs.start();
        let most = least + highest.min(*costs.end()).saturating_sub(least) / sharers;
        let is_open = *costs.end() == u64::MAX || sharers > 1;
        self.random.random_range(if is_open { least.midpoint(most) } else { least }..=most)
    }

    /// Tries a start, and returns its cheapest solution if it has one that was proved.
    fn offer(&mut self, choice: &mut Choice, start: State) -> Result<Option<Solution>, Halt> {
        self.brief.budget.check()?;
        choice.case.start = start;
        let Choice { case, costs, .. } = &*choice;
        let mut cheapest = None;
        let judged = self.solve(case).and_then(|outcome| {
            cheapest = outcome.best().cloned();
            self.judge(case, costs.clone(), outcome)?;
            self.check_distinct(case, &case.start)
        });
        match judged {
            Ok(is_repeat) => {
                let is_trivial =
                    cheapest.as_ref().is_some_and(|solution| solution.cost() == 0) && *costs != Some(0..=0);
                choice.found = Some((case.start.clone(), cheapest.clone(), is_repeat || is_trivial));
            }
            Err(halt) => choice.note(halt)?,
        }
        Ok(cheapest)
    }

    fn offer_each(&mut self, choice: &mut Choice, starts: Vec<State>) -> Result<(), Halt> {
        for start in starts {
            if !choice.is_made() {
                self.offer(choice, start)?;
            }
        }
        Ok(())
    }

    /// Keeps as many of all candidates as the terms allow.
    fn limit<T>(&self, choice: &mut Choice, candidates: &mut Vec<T>) {
        let most = if self.terms.is_thorough { DESIGN_SMALL_GRAPH as usize } else { DESIGN_STARTS };
        choice.is_certain &= candidates.len() <= most;
        candidates.truncate(most);
    }

    fn state_count(&self) -> f64 {
        self.puzzle.moduli().iter().map(|&modulus| f64::from(modulus)).product()
    }

    /// The starts that reach the target of the case with this index, if they are few.
    fn census(&mut self, index: usize) -> Result<Option<Rc<Census>>, Stop> {
        let cases = self.brief.file.cases();
        let target = &cases[index].target;
        if let Some(known) = self.censuses.get(target.goal()) {
            return Ok(known.clone());
        }
        let ends = cases.iter().filter(|case| !case.has_start).filter_map(|case| Some(*case.expect.as_ref()?.end()));
        let max_cost = ends.max().unwrap_or(0);
        let problem = Problem::new(self.puzzle, target);
        let is_small = match problem {
            // Playing backwards always gives a solvable start there.
            Problem::Commuting(_) if !self.terms.is_thorough => self.state_count() <= DESIGN_SMALL_GRAPH,
            Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => {
                self.state_count().min(Size::of(self.puzzle).nodes_within(max_cost)) <= DESIGN_LARGE_GRAPH
            }
        };
        let mut census = None;
        if is_small {
            self.charge_setup();
            let max_nodes = DESIGN_LARGE_GRAPH as usize;
            match self.within(DESIGN_SURVEY_WORK, |budget| Census::take(&problem, max_cost, max_nodes, budget)) {
                Err(Stop::Work | Stop::Memory) => {}
                taken => census = Some(Rc::new(taken?)),
            }
        }
        Ok(self.censuses.entry(target.goal()).or_insert(census).clone())
    }

    /// The starts behind one node play alike, so one speaks for all.
    fn seek_in_census(
        &mut self,
        census: &Census,
        choice: &mut Choice,
        costs: &RangeInclusive<u64>,
        sharers: u64,
    ) -> Result<(), Halt> {
        let aim = self.aim(costs, census.levels.last().map_or(0, |&(cost, _)| cost), sharers);
        let mut nodes = starts::nodes_near(census, costs, aim, self.random);
        *self.work += nodes.len() as u64;
        let nearest = census.levels.iter().map(|&(cost, _)| cost).min_by_key(|cost| cost.abs_diff(aim));
        if let Some(cost) = nearest.filter(|_| nodes.is_empty()) {
            let mut halt = self.wrong_cost(&choice.case, costs, cost);
            if let Halt::Obstacle(obstacle) = &mut halt {
                obstacle.evidence = format!("the nearest cost for {} is {cost}", subject(&choice.case));
            }
            choice.note(halt)?;
        }
        self.limit(choice, &mut nodes);
        let starts =
            nodes.into_iter().map(|node| census.start(node, |modulus| self.random.random_range(0..modulus))).collect();
        self.offer_each(choice, starts)
    }

    /// Plays presses of about the right cost backwards from the target.
    fn seek_backwards(&mut self, choice: &mut Choice, costs: &RangeInclusive<u64>, sharers: u64) -> Result<(), Halt> {
        choice.is_certain = false;
        let (puzzle, target) = (self.puzzle, choice.case.target.clone());
        let pinned = choice.case.solution().map(|moves| puzzle.parse_moves(moves)).transpose()?;
        let longest: Vec<i64> =
            puzzle.rules().iter().map(|rule| starts::most_presses(puzzle.order(), rule) as i64).collect();
        let highest = starts::total_price(puzzle.rules(), &longest);
        let mut counts = vec![0; longest.len()];
        for _ in 0..DESIGN_STARTS {
            let aim = self.aim(costs, highest, sharers);
            starts::add_presses(puzzle, &mut counts, aim, choice.case.needs_every_switch(), self.random);
            let moves = pinned.clone().unwrap_or_else(|| starts::moves_of(puzzle, &counts, self.random));
            let start = starts::unwound(puzzle, &target, moves, self.random);
            let cheapest = self.offer(choice, start)?;
            if choice.is_made() {
                break;
            }
            // A shortcut has made it too cheap. The next try builds on that, which climbs towards the worst case.
            match cheapest.filter(|cheapest| cheapest.cost() < *costs.start() && puzzle.order() == Order::Irrelevant) {
                Some(cheapest) => counts.copy_from_slice(cheapest.presses()),
                None => counts.fill(0),
            }
        }
        Ok(())
    }

    fn seek_unsolvable(&mut self, choice: &mut Choice) -> Result<(), Halt> {
        let puzzle = self.puzzle;
        let starts = if self.state_count() <= DESIGN_SMALL_GRAPH {
            let mut numbers: Vec<usize> = (0..self.state_count() as usize).collect();
            numbers.shuffle(self.random);
            self.limit(choice, &mut numbers);
            numbers.into_iter().map(|number| starts::nth_state(puzzle, number)).collect()
        } else {
            choice.is_certain = false;
            (0..DESIGN_STARTS).map(|_| State::new(starts::any_state(puzzle, self.random))).collect()
        };
        self.offer_each(choice, starts)
    }
}
