//! Random play as a Markov chain, in which a win absorbs.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::diagnostic::Error;
use crate::model::State;
use crate::verify::{Player, Situation};

/// So many additions take a unit of work.
const EDGES_PER_WORK: usize = 12;

/// The situations within some presses of the starts, in the order of a breadth-first search.
#[derive(Default)]
struct Chain {
    is_won: Vec<bool>,
    /// Where each legal press leads, and for each node where its presses end. The last layer has none.
    arrivals: Vec<u32>,
    ends: Vec<usize>,
    /// Entry `d` counts the nodes within `d` presses of a start.
    within: Vec<usize>,
}

/// Numbers situations as they are first met.
struct Nodes {
    numbers: FxHashMap<Situation, u32>,
    unvisited: VecDeque<Situation>,
    most: usize,
    bytes_each: usize,
    memory: Reservation,
}

pub(super) fn bytes_per_node(player: &Player, start: &State) -> usize {
    2 * player.begin(start.positions()).bytes() + 8 * player.presses().len()
}

/// The chance of each start. It is [`Stop::Work`] past `max_nodes`.
pub(super) fn chances(
    mut player: Player,
    starts: &[&State],
    presses: u64,
    max_nodes: usize,
    budget: &Budget,
) -> Result<Vec<f64>, Error> {
    let mut nodes = Nodes {
        numbers: FxHashMap::default(),
        unvisited: VecDeque::new(),
        most: max_nodes,
        bytes_each: bytes_per_node(&player, starts[0]),
        memory: budget.empty_reservation(),
    };
    let mut roots = Vec::new();
    for start in starts {
        roots.push(nodes.number(&player.begin(start.positions()))?);
    }
    let mut meter = budget.meter();
    let chain = Chain::explore(&mut player, &mut nodes, presses, &mut meter)?;
    nodes.numbers = FxHashMap::default();
    let chances = chain.chances(presses, &mut meter)?;
    Ok(roots.into_iter().map(|root| chances[root as usize]).collect())
}

impl Nodes {
    fn number(&mut self, situation: &Situation) -> Result<u32, Stop> {
        if let Some(&number) = self.numbers.get(situation) {
            return Ok(number);
        }
        if self.numbers.len() >= self.most {
            return Err(Stop::Work);
        }
        self.memory.grow(self.bytes_each)?;
        let number = self.numbers.len() as u32;
        self.numbers.insert(situation.clone(), number);
        self.unvisited.push_back(situation.clone());
        Ok(number)
    }
}

impl Chain {
    fn explore(player: &mut Player, nodes: &mut Nodes, presses: u64, meter: &mut Meter) -> Result<Self, Error> {
        let choices = player.presses();
        let mut chain = Chain::default();
        while !nodes.unvisited.is_empty() {
            let is_last = chain.within.len() as u64 == presses;
            chain.within.push(nodes.numbers.len());
            for situation in std::mem::take(&mut nodes.unvisited) {
                let is_won = player.has_won(&situation)?;
                let mut next = situation.clone();
                for &press in choices.iter().filter(|_| !is_won && !is_last) {
                    meter.tick(2 * situation.work())?;
                    if player.press(&mut next, press)? {
                        chain.arrivals.push(nodes.number(&next)?);
                        next.copy_from(&situation);
                    }
                }
                chain.is_won.push(is_won);
                chain.ends.push(chain.arrivals.len());
            }
        }
        Ok(chain)
    }

    /// With one more press left, a node's chance is the mean of those of its arrivals. Only the starts' are right at
    /// the end, since a node is brought up to date only while a start can reach it in the presses that remain.
    fn chances(&self, presses: u64, meter: &mut Meter) -> Result<Vec<f64>, Stop> {
        let mut chances: Vec<f64> = self.is_won.iter().map(|&is_won| f64::from(u8::from(is_won))).collect();
        let mut next = chances.clone();
        for depth in (0..presses).rev() {
            let count = self.within[depth.min(self.within.len() as u64 - 1) as usize];
            meter.tick(1 + (count + self.ends[count - 1]) / EDGES_PER_WORK)?;
            let mut begin = 0;
            for (chance, &end) in next.iter_mut().zip(&self.ends[..count]) {
                if end > begin {
                    let sum: f64 = self.arrivals[begin..end].iter().map(|&node| chances[node as usize]).sum();
                    *chance = sum / (end - begin) as f64;
                }
                begin = end;
            }
            // No later press would change anything either.
            if next[..count] == chances[..count] {
                break;
            }
            std::mem::swap(&mut chances, &mut next);
        }
        Ok(chances)
    }
}
