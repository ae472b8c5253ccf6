//! The independent parts of a wiring: its connected components.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use crate::model::Pattern;
use crate::problem::{Action, Aim, Commuting, Condition, Finish, Ordered, Problem};

/// Which part each clock belongs to. A clock that the target leaves free connects nothing.
pub(crate) struct Parts {
    /// The clocks of each part, rising, with parts in the order of their first clocks.
    pub clocks: Lists,
    /// The switches of each part. One that turns no clock of any part is in none.
    pub switches: Lists,
}

/// Many short lists in one allocation.
pub(crate) struct Lists {
    items: Vec<u32>,
    starts: Vec<u32>,
}

impl Lists {
    /// Lists each index under its label.
    fn by_label(labels: &[Option<u32>], count: usize) -> Self {
        let mut starts = vec![0; count + 1];
        for &label in labels.iter().flatten() {
            starts[label as usize] += 1;
        }
        for label in 1..=count {
            starts[label] += starts[label - 1];
        }
        // Those are the lists' ends. Filling each from its back leaves its start there.
        let mut items = vec![0; starts[count] as usize];
        for (index, label) in labels.iter().enumerate().rev() {
            if let &Some(label) = label {
                starts[label as usize] -= 1;
                items[starts[label as usize] as usize] = index as u32;
            }
        }
        Lists { items, starts }
    }

    /// One list, of the indices below `end` that are members.
    fn single(end: usize, is_member: impl Fn(usize) -> bool) -> Self {
        let mut items = Vec::with_capacity(end);
        items.extend((0..end as u32).filter(|&index| is_member(index as usize)));
        Lists { starts: vec![0, items.len() as u32], items }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, list: usize) -> &[u32] {
        self.joined(list..list + 1)
    }

    /// The items of several lists, one after another.
    pub fn joined(&self, lists: Range<usize>) -> &[u32] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }
}

/// The sets of a union-find, without the items that `is_member` rejects, and each item's set.
pub(crate) fn group_by_root(sets: UnionFind<u32>, is_member: impl Fn(usize) -> bool) -> (Lists, Vec<Option<u32>>) {
    let roots = sets.into_labeling();
    let mut label_of_root = vec![None; roots.len()];
    let mut count = 0;
    let label = |(item, &root): (usize, &u32)| {
        is_member(item).then(|| {
            *label_of_root[root as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        })
    };
    let labels: Vec<Option<u32>> = roots.iter().enumerate().map(label).collect();
    (Lists::by_label(&labels, count as usize), labels)
}

impl Parts {
    pub fn new(problem: &Problem) -> Self {
        match problem {
            Problem::Commuting(commuting) => Parts::of_equations(commuting),
            Problem::Choice(ordered) | Problem::Additive(ordered) | Problem::Stateful(ordered) => {
                Parts::of_game(ordered)
            }
        }
    }

    /// Parts that can be played one after another. A switch joins all clocks that it reads or changes,
    /// free ones too, since they may forbid a press. So does each quota, each pattern of `avoid`, and a target
    /// that offers a choice of patterns.
    pub fn of_game(problem: &Ordered) -> Self {
        let (clock_count, switches) = (problem.moduli.len(), &problem.switches);
        let turned = switches.iter().map(|action| action.steps.iter().map(|step| step.clock));
        if reaches_in_order(clock_count, clock_count, turned) && switches.iter().all(|action| !action.steps.is_empty())
        {
            let all = |count| Lists::single(count, |_| true);
            return Parts { clocks: all(clock_count), switches: all(switches.len()) };
        }
        let mut sets = UnionFind::new(clock_count);
        let of_switch = |action: &Action| join(&mut sets, action.clocks().map(|clock| clock as u32));
        let first_clocks: Vec<Option<u32>> = problem.switches.iter().map(of_switch).collect();
        let mut join = |clocks: &mut dyn Iterator<Item = usize>| join(&mut sets, clocks.map(|clock| clock as u32));
        for quota in &problem.quotas {
            join(&mut first_clocks[quota.switches()].iter().flatten().map(|&clock| clock as usize));
        }
        match &problem.avoid {
            Condition::AnyOf(patterns) => patterns.iter().for_each(|pattern| _ = join(&mut pattern.clocks())),
            Condition::Test(_) => _ = join(&mut problem.avoid.reads()),
        }
        match &problem.finish {
            Finish::Matching(patterns) if patterns.len() == 1 => None,
            Finish::Matching(patterns) => join(&mut patterns.iter().flat_map(Pattern::clocks)),
            Finish::Same => join(&mut (0..problem.moduli.len())),
            Finish::Test(test) => join(&mut test.clocks().into_iter()),
        };
        Parts::of_sets(sets, |_| true, &first_clocks)
    }

    /// Parts whose equations can be solved apart.
    pub fn of_equations(problem: &Commuting) -> Self {
        let clock_count = problem.clock_count();
        let switch_count = problem.rules().len();
        let is_fixed = |clock: usize| !problem.leaves_free(clock);
        let clocks_of = |switch: usize| {
            let turning = problem.wires(switch).iter().filter(|&&wire| problem.residue(wire) != 0);
            turning.map(|wire| wire.clock).filter(|&clock| is_fixed(clock as usize))
        };
        let is_one_part = match problem.aim() {
            Aim::Positions(_) => {
                let fixed_count = (0..clock_count).filter(|&clock| is_fixed(clock)).count();
                reaches_in_order(fixed_count, clock_count, (0..switch_count).map(clocks_of))
            }
            Aim::Same => true,
        };
        if is_one_part {
            let switches = Lists::single(switch_count, |switch| clocks_of(switch).next().is_some());
            return Parts { clocks: Lists::single(clock_count, is_fixed), switches };
        }
        let mut sets = UnionFind::new(clock_count);
        let first_clocks: Vec<Option<u32>> =
            (0..switch_count).map(|switch| join(&mut sets, clocks_of(switch))).collect();
        Parts::of_sets(sets, is_fixed, &first_clocks)
    }

    /// From sets of clocks. Each switch goes with its first clock.
    fn of_sets(sets: UnionFind<u32>, is_member: impl Fn(usize) -> bool, first_clocks: &[Option<u32>]) -> Self {
        let (clocks, labels) = group_by_root(sets, is_member);
        let switch_labels: Vec<_> = first_clocks.iter().map(|&clock| labels[clock? as usize]).collect();
        Parts { switches: Lists::by_label(&switch_labels, clocks.count()), clocks }
    }
}

/// Puts `clocks` in one set, and returns the first.
fn join(sets: &mut UnionFind<u32>, mut clocks: impl Iterator<Item = u32>) -> Option<u32> {
    let first = clocks.next()?;
    clocks.for_each(|clock| _ = sets.union(first, clock));
    Some(first)
}

/// Whether one pass over the `switches` connects `wanted` clocks. On boards and dense wirings it
/// does, several times faster than a union-find.
fn reaches_in_order(
    wanted: usize,
    clock_count: usize,
    switches: impl Iterator<Item = impl Iterator<Item = u32> + Clone>,
) -> bool {
    let mut is_reached = vec![false; clock_count];
    let mut reached = 0;
    for clocks in switches {
        if reached > 0 && !clocks.clone().any(|clock| is_reached[clock as usize]) {
            continue;
        }
        for clock in clocks {
            reached += usize::from(!std::mem::replace(&mut is_reached[clock as usize], true));
        }
        if reached == wanted {
            return reached > 0;
        }
    }
    false
}
