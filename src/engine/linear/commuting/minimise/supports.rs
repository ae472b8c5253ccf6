//! For switches whose every nonzero count costs the same, as with `turn = "any"`: a search over
//! sets of switches, by rising total cost.
//!
//! Why it is right: the solutions are described by checks, each a weighted sum of counts that must
//! come to a given value. Choosing a switch eliminates its count from the checks, and the set is
//! enough when every check that is left asks for zero. A check that asks for anything else can only
//! be met by a switch that it weighs, so it is enough to branch on those, and the check with the
//! fewest is taken. Each branch rules out the switches of the earlier ones, so every minimal set is
//! met exactly once. A pass that has tried all sets up to some cost proves that bound.

use multiversion::multiversion;
use num_integer::Integer;

use super::super::quiet::Block;
use super::enumerate::{self, Closing};
use super::incumbent::Incumbent;
use crate::algebra::{Factored, Ring, Subgroup, System, lighten, prime_powers};
use crate::budget::{Meter, Stop};

const LANES: usize = 16;
/// Bounds the depth of recursion.
const MOST_SWITCHES: usize = 2048;

pub(super) fn work(block: &Block, incumbent: &Incumbent) -> Option<f64> {
    let is_flat =
        block.rules.iter().all(|rule| rule.dearest() == rule.cost && !rule.is_capped() && rule.period < 1 << 31);
    let count = block.rules.len();
    let pressed =
        incumbent.best().filter(|_| is_flat && count <= MOST_SWITCHES)?.iter().filter(|&&residue| residue != 0).count();
    let sets: f64 = (0..pressed.saturating_sub(1).min(count / 2))
        .map(|taken| (count - taken) as f64 / (taken + 1) as f64)
        .product();
    // Measured: branching on the shortest check visits about this share of the sets.
    Some(1e5 + 4.0 * count as f64 * sets.powf(0.8))
}

/// Storage for a residue in which `a + factor × b` can be reduced without division.
trait Entry: Copy + Default + PartialEq + Into<u32> + Send + Sync {
    fn from_residue(residue: u32) -> Self;
    fn add_multiple(row: &mut [Self; LANES], other: &[Self; LANES], factor: u32, field: &Field);
}

/// For moduli below 256.
impl Entry for u16 {
    fn from_residue(residue: u32) -> u16 {
        residue as u16
    }

    #[inline(always)]
    fn add_multiple(row: &mut [u16; LANES], other: &[u16; LANES], factor: u32, field: &Field) {
        let (modulus, reciprocal) = (field.ring.modulus as u16, (field.reciprocal >> 48) as u16);
        for (entry, other) in row.iter_mut().zip(other) {
            let sum = entry.wrapping_add(other.wrapping_mul(factor as u16));
            let rest = sum.wrapping_sub(modulus.wrapping_mul(((u32::from(sum) * u32::from(reciprocal)) >> 16) as u16));
            *entry = rest.min(rest.wrapping_sub(modulus));
        }
    }
}

impl Entry for u32 {
    fn from_residue(residue: u32) -> u32 {
        residue
    }

    #[inline(always)]
    fn add_multiple(row: &mut [u32; LANES], other: &[u32; LANES], factor: u32, field: &Field) {
        row.iter_mut().zip(other).for_each(|(entry, &other)| *entry = field.mul_add(*entry, factor, other));
    }
}

/// A ring, with what makes its arithmetic quick.
struct Field {
    ring: Ring,
    reciprocal: u64,
    /// For each residue, if they are few: what [`Field::split`] gives.
    splits: Vec<(u32, u32)>,
}

impl Field {
    fn new(ring: Ring) -> Self {
        let mut field = Field { ring, reciprocal: u64::MAX / u64::from(ring.modulus), splits: Vec::new() };
        field.splits = (0..ring.modulus.min(1 << 12)).map(|residue| field.split(residue)).collect();
        field
    }

    /// Barrett reduction: the estimated quotient is short by at most one.
    #[inline(always)]
    fn mul_add(&self, sum: u32, a: u32, b: u32) -> u32 {
        let value = u64::from(sum) + u64::from(a) * u64::from(b);
        let quotient = ((u128::from(value) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = (value - quotient * u64::from(self.ring.modulus)) as u32;
        rest.min(rest.wrapping_sub(self.ring.modulus))
    }

    /// The prime's power in a residue, and minus the inverse of the unit that is left.
    #[inline(always)]
    fn split(&self, residue: u32) -> (u32, u32) {
        self.splits.get(residue as usize).copied().unwrap_or_else(|| {
            let power = self.ring.power_in(residue.into());
            (power, self.ring.neg(self.ring.inverse((residue / power).max(1))))
        })
    }
}

/// The checks that are left once some switches are chosen.
#[derive(Clone, Default)]
struct Checks<E> {
    /// A weight per switch, `width` chunks to a check. Switches that are ruled out weigh zero.
    weights: Vec<[E; LANES]>,
    /// The value that each check asks for.
    values: Vec<u32>,
    /// Where each field's checks end.
    ends: Vec<usize>,
}

struct Search<'a> {
    incumbent: &'a Incumbent<'a>,
    offset: &'a [u64],
    fields: Vec<Field>,
    width: usize,
    cheapest: u64,
}

/// A subtree that is put aside as a task.
struct Subtree<E> {
    checks: Checks<E>,
    chosen: Vec<usize>,
    cost: u64,
}

/// One thread's way down the tree.
struct Walk<'a, E> {
    task: usize,
    /// Only sets cheaper than this belong to the pass.
    ceiling: u64,
    chosen: Vec<usize>,
    spare: Vec<Checks<E>>,
    /// If given, subtrees at this depth are collected instead of searched.
    put_aside: Option<(usize, Vec<Subtree<E>>)>,
    meter: Meter<'a>,
}

pub(super) fn search(block: &Block, offset: &[u64], incumbent: &Incumbent) -> Result<(), Stop> {
    let mut rings: Vec<Ring> = block.rules.iter().flat_map(|rule| prime_powers(rule.period as u32)).collect();
    rings.sort_by_key(|ring| (ring.prime, std::cmp::Reverse(ring.modulus)));
    rings.dedup_by_key(|ring| ring.prime);
    let is_small = rings.iter().all(|ring| ring.modulus < 256);
    let cheapest = block.rules.iter().map(|rule| rule.cost).min().unwrap_or(1);
    let fields = rings.into_iter().map(Field::new).collect();
    let search = Search { incumbent, offset, fields, width: offset.len().div_ceil(LANES), cheapest };
    if is_small { search.deepen::<u16>() } else { search.deepen::<u32>() }
}

impl Search<'_> {
    /// The checks are the weightings under which every quiet pattern sums to zero.
    fn checks<E: Entry>(&self) -> Result<Checks<E>, Stop> {
        let Subgroup { moduli, generators } = &self.incumbent.block.group;
        let mut checks = Checks::default();
        for &Field { ring, .. } in &self.fields {
            let orders: Vec<u32> = moduli.iter().map(|&period| ring.power_in(period)).collect();
            let scaled = |column: usize, value: u64| ring.mul(ring.reduce(value), ring.modulus / orders[column]);
            let entries = (0..).zip(generators).flat_map(|(equation, generator)| {
                (0..)
                    .zip(&generator.values)
                    .map(move |(column, &value)| (equation, column, scaled(column as usize, value)))
            });
            let system = System::new(ring, orders.clone(), vec![ring.modulus; generators.len()], entries);
            let factored = Factored::new(system, self.incumbent.budget)?;
            let rows = factored
                .kernel()
                .map(|row| row.into_iter().enumerate().map(|(column, weight)| scaled(column, weight.into())).collect());
            for row in lighten(ring, rows.collect()) {
                let terms = row.iter().zip(self.offset);
                checks
                    .values
                    .push(terms.fold(0, |sum, (&weight, &count)| ring.mul_add(sum, weight, ring.reduce(count))));
                let padded =
                    |chunk: &[u32]| std::array::from_fn(|lane| E::from_residue(chunk.get(lane).copied().unwrap_or(0)));
                checks.weights.extend(row.chunks(LANES).map(padded));
            }
            checks.ends.push(checks.values.len());
        }
        Ok(checks)
    }

    fn deepen<E: Entry>(&self) -> Result<(), Stop> {
        let (incumbent, root) = (self.incumbent, self.checks::<E>()?);
        let mut costs: Vec<u64> = incumbent.block.rules.iter().map(|rule| rule.cost).collect();
        costs.sort_unstable();
        let (unit, stride) = (costs.iter().fold(0, |unit, cost| cost.gcd(&unit)), costs[costs.len() / 2]);
        let depth_of_tasks = if costs.len() <= 64 { 2 } else { 1 };
        let most_tasks = costs.len().pow(depth_of_tasks as u32);
        let _memory = incumbent.budget.reserve((most_tasks + 64) * size_of_val(&root.weights[..]))?;
        while !incumbent.is_settled() {
            let ceiling = incumbent.lower_bound().next_multiple_of(unit).saturating_add(stride);
            let walk = |task, chosen, put_aside| Walk {
                task,
                ceiling,
                chosen,
                spare: Vec::new(),
                put_aside,
                meter: incumbent.budget.meter(),
            };
            incumbent.begin_round();
            let mut top = walk(0, Vec::new(), Some((depth_of_tasks, Vec::new())));
            self.descend(&mut root.clone(), 0, &mut top)?;
            let subtrees = top.put_aside.take().unwrap_or_default().1;
            incumbent.run_tasks(subtrees.len(), |index, task| {
                let Subtree { checks, chosen, cost } = &subtrees[index];
                self.descend(&mut checks.clone(), *cost, &mut walk(task, chosen.clone(), None))
            })?;
            incumbent.raise(ceiling);
        }
        Ok(())
    }

    fn descend<E: Entry>(&self, checks: &mut Checks<E>, cost: u64, walk: &mut Walk<E>) -> Result<(), Stop> {
        if let Some((_, subtrees)) = walk.put_aside.as_mut().filter(|aside| aside.0 == walk.chosen.len()) {
            subtrees.push(Subtree { checks: checks.clone(), chosen: walk.chosen.clone(), cost });
            return Ok(());
        }
        walk.meter.tick(checks.weights.len())?;
        let Some(unmet) = shortest_unmet(checks, self.width) else { return self.offer(walk) };
        if self.incumbent.is_futile(walk.task) {
            return Ok(());
        }
        let ceiling = walk.ceiling.min(self.incumbent.ceiling(walk.task));
        let has_room_for_two = cost.saturating_add(2 * self.cheapest) < ceiling;
        let mut child = walk.spare.pop().unwrap_or_default();
        for (column, rule) in self.incumbent.block.rules.iter().enumerate() {
            let cost = cost + rule.cost;
            if checks.weight(self.width, unmet, column) == 0 {
                continue;
            }
            if cost + self.cheapest < ceiling || (cost < ceiling && self.may_finish(checks, unmet, column)) {
                eliminate(checks, &self.fields, self.width, column, &mut child);
                walk.chosen.push(column);
                self.descend(&mut child, cost, walk)?;
                walk.chosen.pop();
            }
            // Pruned or not, so that the tree's order doesn't depend on when the ceiling fell.
            if has_room_for_two {
                for check in checks.weights.chunks_exact_mut(self.width) {
                    check[column / LANES][column % LANES] = E::default();
                }
            }
        }
        walk.spare.push(child);
        Ok(())
    }

    /// A last switch must meet all checks with one count, so its weights are in proportion to their
    /// values. This tests that against the `unmet` check.
    #[inline]
    fn may_finish<E: Entry>(&self, checks: &Checks<E>, unmet: usize, column: usize) -> bool {
        let index = checks.ends.iter().take_while(|&&end| end <= unmet).count();
        let (field, first) = (&self.fields[index], if index == 0 { 0 } else { checks.ends[index - 1] });
        let (weight, value) = (checks.weight(self.width, unmet, column), field.ring.modulus - checks.values[unmet]);
        (first..checks.ends[index]).all(|check| {
            field.mul_add(
                field.mul_add(0, weight, checks.values[check]),
                value,
                checks.weight(self.width, check, column),
            ) == 0
        })
    }

    /// Offers the solutions that press only the chosen switches.
    fn offer<E>(&self, walk: &mut Walk<E>) -> Result<(), Stop> {
        let whole = &self.incumbent.block.group;
        let (chosen, others): (Vec<usize>, Vec<usize>) =
            (0..self.offset.len()).partition(|column| walk.chosen.contains(column));
        let mut group =
            Subgroup::new(whole.moduli.clone(), whole.rows(), others.into_iter().chain(chosen), &mut walk.meter)?;
        let mut residues = self.offset.to_vec();
        for generator in group.generators.extract_if(.., |generator| !walk.chosen.contains(&generator.column)) {
            generator.reduce(&mut residues, &whole.moduli);
        }
        match self.incumbent.listed {
            Some(_) => enumerate::search(&group, &Closing::new(&group), &residues, self.incumbent, walk.task),
            None => self.incumbent.offer(&residues, walk.task),
        }
    }
}

impl<E: Entry> Checks<E> {
    #[inline(always)]
    fn weight(&self, width: usize, check: usize, column: usize) -> u32 {
        self.weights[check * width + column / LANES][column % LANES].into()
    }
}

/// Among the checks that ask for something other than zero, one that weighs the fewest switches.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn shortest_unmet<E: Entry>(checks: &Checks<E>, width: usize) -> Option<usize> {
    let mut shortest = u64::MAX;
    for (check, (weights, &value)) in checks.weights.chunks_exact(width).zip(&checks.values).enumerate() {
        let mut counts = [0_u16; LANES];
        for chunk in weights {
            for lane in 0..LANES {
                counts[lane] = counts[lane].wrapping_add(u16::from(chunk[lane] != E::default()));
            }
        }
        let length = counts.into_iter().fold(0, u16::wrapping_add);
        shortest = shortest.min(if value == 0 { u64::MAX } else { u64::from(length) << 32 | check as u64 });
    }
    (shortest < u64::MAX).then_some(shortest as u32 as usize)
}

/// Writes to `child` the combinations of checks in which `column` weighs zero.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn eliminate<E: Entry>(checks: &Checks<E>, fields: &[Field], width: usize, column: usize, child: &mut Checks<E>) {
    child.weights.clear();
    child.values.clear();
    child.ends.clear();
    let mut first = 0;
    for (field, &end) in fields.iter().zip(&checks.ends) {
        let (modulus, row) = (field.ring.modulus, |check: usize| &checks.weights[check * width..][..width]);
        let (mut pivot, mut power, mut scale) = (first, modulus, 0);
        for check in first..end {
            let split = field.split(checks.weight(width, check, column));
            if split.0 < power {
                (pivot, power, scale) = (check, split.0, split.1);
            }
            if power == 1 {
                break;
            }
        }
        for check in (first..end).filter(|&check| check != pivot || power > 1) {
            let weight = checks.weight(width, check, column);
            // The pivot's own check lives on as the multiple in which its weight vanishes.
            let factor = match power {
                1 => field.mul_add(0, weight, scale),
                _ if check == pivot => modulus / power - 1,
                _ => field.mul_add(0, weight / power, scale),
            };
            for (own, other) in row(check).iter().zip(row(pivot)) {
                let mut chunk = *own;
                E::add_multiple(&mut chunk, other, factor, field);
                child.weights.push(chunk);
            }
            child.values.push(field.mul_add(checks.values[check], factor, checks.values[pivot]));
        }
        child.ends.push(child.values.len());
        first = end;
    }
}
