//! The first few cheapest solutions, from those of sets of switches that are minimised apart.

use std::collections::BTreeSet;

use crate::budget::{Budget, Stop};
use crate::sort;

/// The first few cheapest counts of some switches, which are in rising order.
pub(super) struct Choices<'a> {
    pub switches: &'a [u32],
    pub cheapest: &'a BTreeSet<Vec<i64>>,
}

impl Choices<'_> {
    fn write(&self, choice: &[i64], counts: &mut [i64]) {
        for (&switch, &count) in self.switches.iter().zip(choice) {
            counts[switch as usize] = count;
        }
    }

    /// The first switch in which the second choice differs from the first, if there are two.
    fn first_difference(&self) -> Option<u32> {
        let mut choices = self.cheapest.iter();
        let (first, second) = (choices.next()?, choices.next()?);
        first.iter().zip(second).position(|(a, b)| a != b).map(|column| self.switches[column])
    }
}

/// The first `most` ways to take one choice from each set, in lexicographic order. `any` gives the
/// counts of the other switches.
pub(super) fn combine(any: &[i64], sets: &[Choices], most: usize, budget: &Budget) -> Result<Vec<Vec<i64>>, Stop> {
    let mut first = any.to_vec();
    for set in sets {
        if let Some(choice) = set.cheapest.first() {
            set.write(choice, &mut first);
        }
    }
    // Leaving a set's first choice raises a count at its first difference or earlier. So the sets
    // whose first differences come last give the earliest solutions, and k of them give 2^k before
    // any other set has its say.
    let mut varied: Vec<_> = sets.iter().filter_map(|set| Some((set.first_difference()?, set))).collect();
    sort::by_key(&mut varied, |&(switch, _)| std::cmp::Reverse(switch));
    varied.truncate((usize::BITS - most.leading_zeros()) as usize);

    let mut all = vec![first];
    let mut memory = budget.empty_reservation();
    let mut meter = budget.meter();
    for (_, set) in varied {
        let mut next = Vec::new();
        for (rank, counts) in all.iter().enumerate() {
            // The order respects each side's own, so (rank + 1) × (index + 1) pairs come no later.
            for choice in set.cheapest.iter().take(most / (rank + 1)) {
                memory.cover((all.len() + next.len() + 1) * (96 + size_of_val(&counts[..])))?;
                meter.tick(counts.len())?;
                let mut counts = counts.clone();
                set.write(choice, &mut counts);
                next.push(counts);
            }
        }
        next.sort_unstable();
        next.truncate(most);
        all = next;
    }
    Ok(all)
}
