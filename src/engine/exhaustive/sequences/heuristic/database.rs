//! The least costs in a smaller game: its moves are played forwards from a start and written down,
//! and then followed back from its goals.

use std::collections::BTreeMap;

use super::abstraction::{Abstraction, Charge};
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::engine::exhaustive::sequences::places::Place;
use crate::engine::exhaustive::sequences::rules::Rules;
use crate::engine::exhaustive::sequences::states::{States, tag};

const UNSOLVABLE: u32 = u32::MAX;
/// The work of filing a move, and of following it back twice.
const MOVE_WORK: usize = 10;
/// How many states are expanded together, so that their successors' slots are fetched at once.
const BATCH: u32 = 32;

/// About the work that one state of a database takes, judged by the moves from `start`.
pub(super) fn work_per_state(rules: &Rules, start: &[u32]) -> usize {
    let mut moves = 0;
    let counted = rules.for_each_move(&rules.places.pack(start), &mut rules.walk(), |played, _| {
        moves += 1;
        Ok(played.times.abs() < 64)
    });
    assert!(counted.is_ok());
    rules.state_work + moves.max(3) * (rules.press_work + MOVE_WORK)
}

/// Two least costs from one state.
#[derive(Clone, Copy, Default)]
pub(super) struct Costs {
    pub whole: u32,
    /// Counting only the moves that the database pays for.
    pub charged: u32,
}

/// Turns a real state into that of the smaller game.
struct Lens {
    places: Vec<Place>,
    labels: Option<Vec<u32>>,
    width: usize,
}

impl Lens {
    #[inline(always)]
    fn view(&self, state: &[u64], view: &mut Vec<u64>) {
        view.clear();
        view.resize(self.width, 0);
        for place in &self.places {
            let position = place.read(state);
            place.write(view, self.labels.as_ref().map_or(position, |labels| labels[position as usize].into()));
        }
    }
}

pub(super) struct PatternDatabase {
    lens: Lens,
    states: States,
    costs: Vec<Costs>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: u32,
    to: u32,
    /// Prices are capped, which keeps them lower bounds.
    price: u16,
    is_charged: bool,
}

impl PatternDatabase {
    pub fn build(abstraction: Abstraction, start: &[u32], budget: &Budget) -> Result<Self, Stop> {
        let Abstraction { game, clocks, labels, charge } = abstraction;
        let rules = Rules::new(&game, budget)?;
        let places = clocks.iter().map(|&clock| rules.places.of(clock)).collect();
        let lens = Lens { places, labels, width: rules.places.width() };
        let mut root = Vec::new();
        lens.view(&rules.places.pack(start), &mut root);
        let mut states = States::new(lens.width, size_of::<Costs>(), budget)?;
        states.insert(&root, tag(&root))?;

        let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
        let edges = explore(&rules, &charge, &mut states, &mut meter, &mut memory)?;
        let graph = Arrivals::new(edges, states.count());
        let goals: Vec<u32> = (0..states.count()).filter(|&number| rules.is_goal(states.get(number))).collect();
        let whole = graph.least_costs(&goals, |edge| edge.price, &mut meter)?;
        let charged = graph.least_costs(&goals, |edge| if edge.is_charged { edge.price } else { 0 }, &mut meter)?;
        let costs = whole.into_iter().zip(charged).map(|(whole, charged)| Costs { whole, charged }).collect();
        Ok(PatternDatabase { lens, states, costs })
    }

    /// `None` if no goal can be reached. A state that the database's start doesn't reach costs 0. No
    /// move leads to one from a state that it does reach, so no move lowers a bound for that reason.
    #[inline(always)]
    pub fn costs(&self, state: &[u64], scratch: &mut Vec<u64>) -> Option<Costs> {
        self.lens.view(state, scratch);
        let number = self.states.find(scratch, tag(scratch));
        let costs = number.map_or(Costs::default(), |number| self.costs[number as usize]);
        (costs.whole != UNSOLVABLE).then_some(costs)
    }
}

/// Adds all that can be reached to `states`, and returns the moves between them.
fn explore(
    rules: &Rules,
    charge: &Charge,
    states: &mut States,
    meter: &mut Meter,
    memory: &mut Reservation,
) -> Result<Vec<Edge>, Stop> {
    let mut edges: Vec<Edge> = Vec::new();
    let (mut walk, mut words) = (rules.walk(), Vec::new());
    let mut expanded = 0;
    while expanded < states.count() {
        let (first_edge, batch) = (edges.len(), expanded..states.count().min(expanded + BATCH));
        expanded = batch.end;
        words.clear();
        for from in batch {
            let state = states.get(from);
            meter.visit(1);
            meter.tick(rules.state_work)?;
            rules.for_each_move(state, &mut walk, |played, next| {
                let switch = &rules.switches[played.switch];
                let is_charged = match charge {
                    Charge::Switches(switches) => switches[played.switch],
                    Charge::Faces(faces) => switch.lead_face(state).is_some_and(|face| faces[face as usize]),
                };
                // Until the state is filed, its tag stands in for its number.
                edges.push(Edge { from, to: tag(next), price: switch.cost.try_into().unwrap_or(u16::MAX), is_charged });
                words.extend(next.iter().copied());
                // The list of edges, its sorted copy, and the searches over that.
                memory.cover(edges.capacity().saturating_mul(3 * size_of::<Edge>()) + 8 * words.capacity())?;
                meter.tick(rules.press_work + MOVE_WORK - 2).map(|()| true)
            })?;
        }
        let new_edges = &mut edges[first_edge..];
        states.prefetch(new_edges.iter().map(|edge| edge.to));
        for (edge, next) in new_edges.iter_mut().zip(words.chunks_exact(rules.places.width())) {
            edge.to = states.insert(next, edge.to)?;
        }
    }
    Ok(edges)
}

/// The edges, sorted by where they arrive.
struct Arrivals {
    edges: Vec<Edge>,
    /// Where each state's edges begin, and then where the last one's end.
    starts: Vec<usize>,
}

impl Arrivals {
    /// A counting sort.
    fn new(unsorted: Vec<Edge>, state_count: u32) -> Self {
        let mut starts = vec![0; state_count as usize + 1];
        for edge in &unsorted {
            starts[edge.to as usize] += 1;
        }
        for state in 1..starts.len() {
            starts[state] += starts[state - 1];
        }
        let mut edges = vec![Edge::default(); unsorted.len()];
        for edge in unsorted {
            starts[edge.to as usize] -= 1;
            edges[starts[edge.to as usize]] = edge;
        }
        Arrivals { edges, starts }
    }

    /// Dijkstra's search back from `goals`.
    fn least_costs(&self, goals: &[u32], price: impl Fn(&Edge) -> u16, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let mut costs = vec![UNSOLVABLE; self.starts.len() - 1];
        for &goal in goals {
            costs[goal as usize] = 0;
        }
        let mut waiting = BTreeMap::from([(0, goals.to_vec())]);
        while let Some((cost, states)) = waiting.pop_first() {
            for state in states.into_iter().map(|state| state as usize) {
                if costs[state] < cost {
                    continue;
                }
                let edges = &self.edges[self.starts[state]..self.starts[state + 1]];
                meter.tick(edges.len())?;
                for edge in edges {
                    let total = cost.saturating_add(price(edge).into()).min(UNSOLVABLE - 1);
                    if total < costs[edge.from as usize] {
                        costs[edge.from as usize] = total;
                        waiting.entry(total).or_default().push(edge.from);
                    }
                }
            }
        }
        Ok(costs)
    }
}
