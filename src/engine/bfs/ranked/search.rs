//! Solves one start after another: IDA* from the start, until it meets a rank whose cost is known.
//!
//! A rank that the table lacks costs at least its floor, which is the heuristic. The table gets as much
//! work as all starts have spent on their own, so a long batch ends up with mere lookups.

use super::links::Link;
use super::space::Rank;
use super::table::Table;
use crate::budget::{Budget, Meter, Stop};
use crate::model::Move;

pub(crate) struct RankedSearch {
    table: Table,
    /// The work that all starts have spent on their own.
    credit: u64,
    /// The latest start, and a lower bound on its cost.
    latest: Option<Rank>,
    pub lower_bound: u64,
}

/// How one pass under a bound ended.
enum Pass {
    Solved(Vec<Move>),
    /// No solution is cheaper than this. `None` if there is none.
    Exceeded(Option<u64>),
    /// The table has earned its next layer.
    Overtaken,
}

/// A rank on the present path.
struct Visit<'a> {
    rank: Rank,
    cost: u64,
    /// The link that led here.
    arrival: Option<&'a Link>,
    edges_done: usize,
}

impl RankedSearch {
    pub(super) fn new(table: Table) -> Self {
        RankedSearch { table, credit: 0, latest: None, lower_bound: 0 }
    }

    /// The moves of a cheapest solution, if there is one. After [`Stop::Work`] it can go on with the same start.
    pub fn solve(&mut self, start: &[u32], budget: &Budget) -> Result<Option<Vec<Move>>, Stop> {
        let root = self.table.space.rank(start);
        if std::mem::replace(&mut self.latest, root) != root {
            self.lower_bound = 0;
        }
        budget.spend(start.len() as u64)?;
        let Some(root) = root else { return Ok(None) };
        while !self.table.knows(root) {
            let Some(floor) = self.table.floor() else { return Ok(None) };
            self.lower_bound = self.lower_bound.max(floor);
            if !self.table.is_between_layers() || self.next_layer_due() <= self.credit {
                budget.spend(self.table.advance(budget)?)?;
                continue;
            }
            match self.pass(root, floor, &mut budget.meter())? {
                Pass::Solved(moves) => return Ok(Some(moves)),
                Pass::Exceeded(Some(bound)) => self.lower_bound = bound,
                Pass::Exceeded(None) => return Ok(None),
                Pass::Overtaken => {}
            }
        }
        Ok(Some(self.table.descent(root).map(|(played, _)| played).collect()))
    }

    fn next_layer_due(&self) -> u64 {
        self.table.work + self.table.layer_work()
    }

    /// Looks for a solution that costs the lower bound.
    fn pass(&mut self, root: Rank, floor: u64, meter: &mut Meter) -> Result<Pass, Stop> {
        let (due, table) = (self.next_layer_due(), &self.table);
        let mut path = vec![Visit { rank: root, cost: 0, arrival: None, edges_done: 0 }];
        let mut least_excess = u64::MAX;
        let knows = table.knower();
        'path: while let Some(here) = path.last_mut() {
            let edges = table.space.blocks.edges(here.rank.block);
            let (back, needless) = here.arrival.map_or((usize::MAX, 0), |link| (link.inverse, link.needless_next));
            for (index, edge) in edges.iter().enumerate().skip(here.edges_done) {
                if usize::from(edge.link) == back || needless.unbounded_shr(edge.link.into()) & 1 == 1 {
                    continue;
                }
                let link = &table.space.links.all[usize::from(edge.link)];
                let Some(price) = link.price() else { continue };
                let (rank, cost) = (table.space.follow(here.rank, edge), here.cost + price);
                let is_known = knows(rank);
                let rest = if is_known { table.descent(rank).map(|(_, price)| price).sum() } else { floor };
                if cost + rest > self.lower_bound {
                    least_excess = least_excess.min(cost + rest);
                } else if is_known {
                    let links = path.iter().filter_map(|earlier| earlier.arrival).chain([link]);
                    let moves = links.filter_map(|link| link.played).chain(table.descent(rank));
                    return Ok(Pass::Solved(moves.map(|(played, _)| played).collect()));
                } else {
                    here.edges_done = index + 1;
                    path.push(Visit { rank, cost, arrival: Some(link), edges_done: 0 });
                    continue 'path;
                }
            }
            let work = 1 + edges.len();
            self.credit += work as u64;
            meter.visit(1);
            meter.tick(work)?;
            if self.credit >= due {
                return Ok(Pass::Overtaken);
            }
            path.pop();
        }
        Ok(Pass::Exceeded(Some(least_excess).filter(|&bound| bound < u64::MAX)))
    }
}
