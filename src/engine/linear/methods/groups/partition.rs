//! Finds groups of switches that each see only part of the rank of the quiet patterns.
//!
//! Where they come from: a quiet pattern `x` has `A x = 0`, and so `AᵀA x = 0`. Modulo 2 the cross
//! terms of that product cancel in pairs wherever the wiring looks the same from every switch, and
//! what is left may fall apart. On a board it joins only cells an even number of rows and columns
//! apart. Each component then obeys equations of its own, which leave it few patterns. That is
//! only a guess at good groups: the search relies on nothing but the ranks worked out here.

use std::ops::BitXor;

use petgraph::unionfind::UnionFind;

use crate::algebra::{BitBasis, parity};
use crate::budget::{Budget, Stop};
use crate::engine::linear::methods::walsh::Column;
use crate::engine::linear::system::Block;
use crate::problem::Commuting;

const MAX_GROUPS: usize = 16;
/// A set that leaves more generators free than this multiplies its work too much.
const MAX_FREE_GENERATORS: usize = 12;
/// The product is not formed where the mean wire shares its clock with more wires than this.
const MAX_NEIGHBOURS: u64 = 256;
/// How many groups outside a set are looked at in the innermost loop.
pub(super) const PROBES: usize = 2;

pub(crate) struct Partition {
    pub(super) groups: Vec<Group>,
    /// Disjoint, and never empty.
    pub(super) sets: Vec<Set>,
}

/// A group's *value* says which switches of its basis a combination of generators flips, and that
/// fixes what it does to the others.
#[derive(Default)]
pub(super) struct Group {
    /// Each switch's column in the block, and its coordinates in the basis.
    pub switches: Vec<(usize, u64)>,
    pub basis: BitBasis,
}

/// An information set: groups whose values together fix the combination, up to a few free ones.
pub(super) struct Set {
    /// Each group's index, and the share of each bit of its value.
    pub members: Vec<(usize, Vec<Share>)>,
    /// The indices of all other groups.
    pub others: Vec<usize>,
    /// Every combination that the members don't see.
    pub free: Vec<Share>,
    /// How many bits of the members' values follow from the rest.
    pub check_count: usize,
}

/// What one member's value contributes to a solution. Contributions add up, bit by bit.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    /// Values belong to one solution just when these add up to zero.
    pub checks: u64,
    pub combination: u64,
    /// The low bits of the values of the first few other groups.
    pub probes: [u32; PROBES],
}

impl BitXor for Share {
    type Output = Share;

    #[inline]
    fn bitxor(self, other: Share) -> Share {
        Share {
            checks: self.checks ^ other.checks,
            combination: self.combination ^ other.combination,
            probes: std::array::from_fn(|index| self.probes[index] ^ other.probes[index]),
        }
    }
}

impl Group {
    pub fn value(&self, combination: u64) -> u64 {
        let bits = self.basis.vectors().iter().enumerate();
        bits.map(|(bit, &vector)| parity(vector, combination) << bit).sum()
    }
}

impl Partition {
    pub(super) fn work(block: &Block) -> f64 {
        let wires = block.problem.wire_count() as f64;
        let neighbours = wires / block.problem.clock_count() as f64;
        1300.0 + wires * (2.5 + neighbours) / 3.75 + (block.rules.len() * block.group.generators.len()) as f64 / 7.5
    }

    /// `columns` are those of `block`.
    pub(super) fn new(block: &Block, columns: &[Column], budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some(components) = components_of_square(&block.problem, budget)? else { return Ok(None) };
        let rank = block.group.generators.len();
        let mut labels = Vec::new();
        let mut groups: Vec<Group> = Vec::new();
        for (index, (&switch, column)) in block.switches.iter().zip(columns).enumerate() {
            let label = components[switch as usize];
            let place = labels.iter().position(|&known| known == label).unwrap_or(labels.len());
            if place == labels.len() {
                labels.push(label);
                groups.push(Group::default());
            }
            let group = &mut groups[place];
            group.switches.push((index, group.basis.insert(column.generators)));
            let sees_too_much = 4 * group.basis.rank() > 3 * rank;
            if sees_too_much || groups.len() > MAX_GROUPS {
                return Ok(None);
            }
        }
        let mut unused: Vec<usize> = (0..groups.len()).collect();
        let mut sets = Vec::new();
        while let Some(members) = take_members(&groups, &mut unused, rank) {
            sets.push(Set::new(&groups, &members, rank));
        }
        Ok((!sets.is_empty()).then_some(Partition { groups, sets }))
    }
}

/// A label for each switch, under which two that share an odd number of clocks are alike.
fn components_of_square(problem: &Commuting, budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
    let switch_count = problem.rules().len();
    let _memory = budget.reserve(8 * problem.wire_count() + 40 * problem.clock_count() + 10 * switch_count)?;
    let clocks_of = |switch: usize| {
        let turning = problem.wires(switch).iter().filter(|&&wire| problem.residue(wire) != 0);
        turning.map(|wire| wire.clock as usize).filter(|&clock| !problem.leaves_free(clock))
    };
    let mut switches_of = vec![Vec::new(); problem.clock_count()];
    for switch in 0..switch_count {
        clocks_of(switch).for_each(|clock| switches_of[clock].push(switch as u32));
    }
    let pairs: u64 = switches_of.iter().map(|switches| (switches.len() as u64).pow(2)).sum();
    if pairs > MAX_NEIGHBOURS * problem.wire_count() as u64 {
        return Ok(None);
    }
    let mut components = UnionFind::new(switch_count);
    let mut shares_odd = vec![false; switch_count];
    let mut meter = budget.meter();
    for switch in 0..switch_count {
        let neighbours = || clocks_of(switch).flat_map(|clock| &switches_of[clock]);
        meter.tick(neighbours().count())?;
        neighbours().for_each(|&other| shares_odd[other as usize] ^= true);
        for &other in neighbours() {
            if std::mem::take(&mut shares_odd[other as usize]) {
                components.union(switch as u32, other);
            }
        }
    }
    Ok(Some(components.into_labeling()))
}

/// Greedily takes groups that together see nearly the whole `rank`, and overlap little.
fn take_members(groups: &[Group], unused: &mut Vec<usize>, rank: usize) -> Option<Vec<usize>> {
    let mut seen = BitBasis::default();
    let mut members = Vec::new();
    loop {
        let candidates = unused.iter().map(|&index| {
            let basis = &groups[index].basis;
            (index, seen.gain_from(basis), basis.rank())
        });
        let mostly_new = candidates.filter(|&(_, gain, own_rank)| 2 * gain > own_rank);
        let best = mostly_new.max_by_key(|&(_, gain, own_rank)| (gain, std::cmp::Reverse(own_rank)));
        let Some((chosen, ..)) = best else { break };
        for &vector in groups[chosen].basis.vectors() {
            seen.insert(vector);
        }
        unused.retain(|&index| index != chosen);
        members.push(chosen);
    }
    (members.len() > 1 && rank - seen.rank() <= MAX_FREE_GENERATORS).then_some(members)
}

impl Set {
    fn new(groups: &[Group], members: &[usize], rank: usize) -> Self {
        // Each bit of a member's value is a new coordinate of the combination, or else a sum of
        // earlier coordinates, which makes a check.
        enum Bit {
            Coordinate(usize),
            Check(usize),
        }
        let mut seen = BitBasis::default();
        let mut checks: Vec<u64> = Vec::new();
        let mut classify = |&vector: &u64| {
            let known = seen.rank();
            let coordinates = seen.insert(vector);
            if seen.rank() > known {
                return Bit::Coordinate(known);
            }
            checks.push(coordinates);
            Bit::Check(checks.len() - 1)
        };
        let bits: Vec<Vec<Bit>> =
            members.iter().map(|&member| groups[member].basis.vectors().iter().map(&mut classify).collect()).collect();

        // Generators that are still unseen become the free coordinates.
        let first_free = seen.rank();
        let generators: Vec<u64> = (0..rank).map(|generator| seen.insert(1 << generator)).collect();
        let others: Vec<usize> = (0..groups.len()).filter(|index| !members.contains(index)).collect();
        let share_of = |bit: &Bit| match *bit {
            Bit::Check(check) => Share { checks: 1 << check, ..Share::default() },
            Bit::Coordinate(coordinate) => {
                let combination = sums_that_hold(&generators, coordinate);
                let probe =
                    |index: usize| others.get(index).map_or(0, |&other| groups[other].value(combination) as u32);
                Share { checks: sums_that_hold(&checks, coordinate), combination, probes: std::array::from_fn(probe) }
            }
        };
        let mut free = vec![Share::default()];
        for coordinate in first_free..rank {
            let share = share_of(&Bit::Coordinate(coordinate));
            free = free.into_iter().flat_map(|known| [known, known ^ share]).collect();
        }
        let shares = bits.iter().map(|bits| bits.iter().map(share_of).collect());
        let members = members.iter().copied().zip(shares).collect();
        Set { members, others, free, check_count: checks.len() }
    }
}

/// A bit for each of `sums` that has `coordinate` among its terms.
fn sums_that_hold(sums: &[u64], coordinate: usize) -> u64 {
    sums.iter().enumerate().map(|(index, terms)| (terms >> coordinate & 1) << index).sum()
}
