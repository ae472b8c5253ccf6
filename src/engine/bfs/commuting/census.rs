//! The least cost of every node, from one search backwards from the goal.

use super::graph::Costs;
use super::shape::Shape;
use super::space::Space;
use super::sweep::Sweep;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::listing::{Extent, Listing};
use crate::engine::bfs::words::{Words, with_words};
use crate::model::Turn;
use crate::problem::Commuting;

/// The nodes that reach the goal. `shape` must have no counters.
pub(crate) fn list(problem: &Commuting, shape: &Shape, extent: Extent, budget: &Budget) -> Result<Listing, Stop> {
    let mut listing = Listing::new(shape.packing.clone(), budget);
    with_words!(u32, shape.packing.words, Node => {
        let space = Space::<Node>::new(problem, shape.clone(), budget)?;
        fill(&mut listing, problem, &space, extent, budget)?;
    });
    Ok(listing)
}

fn fill<W: Words>(
    listing: &mut Listing,
    problem: &Commuting,
    space: &Space<W>,
    extent: Extent,
    budget: &Budget,
) -> Result<(), Stop> {
    let Some(cost) = space.uniform_cost().filter(|_| !problem.has_caps()) else {
        let (costs, _memory) = switch_by_switch(problem, space, extent, budget)?;
        return listing.enter_sorted(costs.into_iter().collect());
    };
    let mut sweep = Sweep::new(space, space.shape.goal(), true, budget)?;
    while !sweep.frontier.is_empty() {
        for node in &sweep.frontier {
            listing.enter(node.as_ref(), cost.saturating_mul(sweep.depth))?;
        }
        if cost.saturating_mul(sweep.depth + 1) > extent.max_cost {
            break;
        } else if sweep.seen > extent.max_nodes {
            return Err(Stop::Work);
        }
        sweep.advance(space, &mut budget.meter())?;
        budget.check()?;
    }
    Ok(())
}

/// All presses of a switch can come together. Taking one switch at a time honours
/// caps and costs without the counters that would multiply the nodes.
fn switch_by_switch<W: Words>(
    problem: &Commuting,
    space: &Space<W>,
    Extent { max_cost, max_nodes }: Extent,
    budget: &Budget,
) -> Result<(Costs<W>, Reservation), Stop> {
    let mut costs = Costs::<W>::from_iter([(space.shape.goal(), 0)]);
    let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
    for edges in space.backwards.chunk_by(|a, b| a.played.switch == b.played.switch) {
        let rule = problem.rules()[edges[0].played.switch];
        let before = costs.clone();
        for ((from, &paid), edge) in before.iter().flat_map(|entry| edges.iter().map(move |edge| (entry, edge))) {
            let (mut node, mut cost) = (from.clone(), paid);
            for _ in 0..edge.max_repeats {
                cost += edge.cost;
                meter.tick(space.shape.packing.words)?;
                let Some(next) = space.follow(&node, edge).filter(|_| cost <= max_cost) else { break };
                // A node that was no costlier before this switch makes its own, cheaper run from here.
                if before.get(&next).is_some_and(|&earlier| earlier <= cost) && rule.turn != Turn::Any {
                    break;
                }
                costs.entry(next.clone()).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
                if costs.len() > max_nodes {
                    return Err(Stop::Work);
                }
                memory.cover(costs.len().next_multiple_of(64) * 5 * (space.node_bytes() + 12))?;
                node = next;
            }
        }
    }
    Ok((costs, memory))
}
