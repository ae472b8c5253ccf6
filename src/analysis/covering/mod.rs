//! The worst case of a block at modulus 2, by an integer program. It is the covering radius of the
//! code that the quiet patterns form.
//!
//! Some presses are a cheapest solution just when no quiet pattern makes them cheaper, that is, when
//! they hold at most half of each pattern's cost. The worst case is the most expensive such set. Switches of
//! one class are interchangeable, so one variable says how many of them are pressed, and the size of
//! the program depends on the number of quiet patterns alone.
//!
//! Two methods take turns on it. Branch and bound on the linear relaxation settles it at once where
//! classes are few or of even size, however large they are. But the relaxation presses half of every
//! class, so it is blind to what many odd classes lose by rounding. The search in [`balance`] is not.

mod balance;
mod class;
mod spectrum;

use num_bigint::BigUint;
use num_traits::One;

use super::blocks::BlockCosts;
use crate::algebra::program::Program;
use crate::budget::{Budget, Limit, Stop};
use crate::engine::linear::Block;
use crate::schedule::{self, Contest};
use crate::tuning::{WORST_CASE_FIRST_ROUND, WORST_CASE_GROWTH, WORST_CASE_SPECTRUM_SHARES};
use class::{Class, Hardest};

/// With more, the program has too many rows to be solved in any reasonable time.
const MAX_GENERATORS: usize = 6;
/// It leaves room in 64 bits to add up a few balances.
const MAX_TOTAL_PRICE: u128 = 1 << 60;

type Method = fn(&[Class], usize, &Budget) -> Result<Hardest, Stop>;

pub(super) fn applies(block: &Block) -> bool {
    block.group.generators.len() <= MAX_GENERATORS
        && block.rules.iter().map(|rule| u128::from(rule.cost)).sum::<u128>() <= MAX_TOTAL_PRICE
        && block.rules.iter().all(|rule| rule.period == 2 && !rule.is_capped())
}

pub(super) fn costs(block: &Block, budget: &Budget) -> Result<BlockCosts, Stop> {
    let generators = &block.group.generators;
    let class_of = |columns: Vec<usize>| {
        let bits = generators.iter().enumerate().map(|(bit, generator)| (generator.values[columns[0]] as usize) << bit);
        Class { price: block.rules[columns[0]].cost as i64, signature: bits.sum(), columns }
    };
    let classes: Vec<Class> = block.classes().into_iter().map(class_of).collect();
    let found = take_turns(&classes, 1 << generators.len(), budget)?;

    let mut hardest = vec![0; block.rules.len()];
    for (class, count) in classes.iter().zip(found.counts) {
        for &column in &class.columns[..count as usize] {
            hardest[column] = 1;
        }
    }
    let solvable = BigUint::one() << (block.rules.len() - generators.len());
    Ok(BlockCosts { solvable, worst: found.least_cost, hardest, unsolvable: None, starts_by_cost: None })
}

/// Each method begins afresh in each turn.
struct Race<'a> {
    classes: &'a [Class],
    pattern_count: usize,
    budget: &'a Budget,
    found: Option<Hardest>,
}

impl Contest for Race<'_> {
    /// With what a round is divided by for it.
    type Entrant = (Method, u64);
    type Error = Stop;

    const FIRST_ROUND: u64 = WORST_CASE_FIRST_ROUND;
    const GROWTH: u64 = WORST_CASE_GROWTH;

    fn is_settled(&self) -> bool {
        self.found.is_some()
    }

    fn grant(&self, methods: &[(Method, u64)], index: usize, round: u64) -> u64 {
        round / methods[index].1
    }

    fn take_turn(&mut self, (method, _): &mut (Method, u64), work: u64) -> Result<Option<Limit>, Stop> {
        match self.budget.take_turn(work, |turn| method(self.classes, self.pattern_count, turn)) {
            Err(Stop::Work) if !self.budget.is_spent() => {}
            ended => self.found = Some(ended?),
        }
        Ok(None)
    }
}

fn take_turns(classes: &[Class], pattern_count: usize, budget: &Budget) -> Result<Hardest, Stop> {
    let mut race = Race { classes, pattern_count, budget, found: None };
    schedule::take_turns(
        &mut race,
        vec![(branch_and_bound as Method, WORST_CASE_SPECTRUM_SHARES), (balance::hardest, 1)],
    )?;
    race.found.ok_or(Stop::Work)
}

fn branch_and_bound(classes: &[Class], pattern_count: usize, budget: &Budget) -> Result<Hardest, Stop> {
    let mut program = Program::default();
    for class in classes {
        program.variable(0..=class.columns.len() as i64, -class.price);
    }
    for pattern in 1..pattern_count {
        let members = classes.iter().enumerate().filter(|(_, class)| class.is_in(pattern));
        let whole: i64 = members.clone().map(|(_, class)| class.total_price()).sum();
        program.row(members.map(|(variable, class)| (variable, class.price)), i64::MIN..=whole / 2);
    }
    // Pressing nothing keeps every row, so there is a point.
    let counts = program.minimise(budget)?.map_or(Vec::new(), |point| point.values);
    let least_cost = classes.iter().zip(&counts).map(|(class, count)| (class.price * count) as u64).sum();
    Ok(Hardest { counts, least_cost })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;
    use crate::budget::Limits;
    use crate::engine::bfs::Census;
    use crate::model::{Puzzle, SwitchBuilder, Target};
    use crate::problem::Problem;

    /// The first classes are each generator's own switch.
    fn draw_classes(
        generator_count: usize,
        more: usize,
        largest: usize,
        max_cost: i64,
        random: &mut Pcg64,
    ) -> Vec<Class> {
        let class = |index: usize| {
            let is_own = index < generator_count;
            let size = if is_own { 1 } else { random.random_range(1..=largest) };
            let signature = if is_own { 1 << index } else { random.random_range(1..1 << generator_count) };
            Class { columns: vec![0; size], price: random.random_range(1..=max_cost), signature }
        };
        (0..generator_count + more).map(class).collect()
    }

    /// In the wiring, each other switch has a lamp to itself, and a generator's own undoes the rest of it.
    fn worst_by_census(classes: &[Class], generator_count: usize, budget: &Budget) -> u64 {
        let (own, others) = classes.split_at(generator_count);
        let lamps: Vec<&Class> = others.iter().flat_map(|class| class.columns.iter().map(move |_| class)).collect();
        let mut builder = Puzzle::builder(vec![2; lamps.len()]);
        for (lamp, class) in lamps.iter().enumerate() {
            builder = builder.switch(SwitchBuilder::new([lamp]).cost(class.price as u64));
        }
        for class in own {
            let turned = (0..lamps.len()).filter(|&lamp| lamps[lamp].is_in(class.signature));
            builder = builder.switch(SwitchBuilder::new(turned).cost(class.price as u64));
        }
        let problem = Problem::new(&builder.build().unwrap(), &Target::new(vec![0; lamps.len()]));
        Census::take(&problem, u64::MAX, usize::MAX, budget).unwrap().levels.last().unwrap().0
    }

    /// The least cost of the presses with any quiet pattern added.
    fn least_cost(classes: &[Class], counts: &[i64], pattern_count: usize) -> u64 {
        let cost = |pattern: usize| {
            let of_class = |(class, &count): (&Class, &i64)| {
                assert!((0..=class.columns.len() as i64).contains(&count));
                if class.is_in(pattern) { class.total_price() - class.price * count } else { class.price * count }
            };
            classes.iter().zip(counts).map(of_class).sum::<i64>() as u64
        };
        (0..pattern_count).map(cost).min().unwrap()
    }

    #[test]
    fn both_methods_match_the_census() {
        let mut random = Pcg64::seed_from_u64(1);
        let budget = Budget::new(&Limits::default());
        for round in 0..90 {
            let generator_count = 1 + round % 6;
            let max_cost = [1, 1, 2, 5, 40][round % 5];
            let mut classes = draw_classes(generator_count, 6, 2, max_cost, &mut random);
            classes.push(Class { columns: vec![0], price: 1, signature: (1 << generator_count) - 1 });
            let worst = worst_by_census(&classes, generator_count, &budget);
            for method in [branch_and_bound, balance::hardest] {
                let found = method(&classes, 1 << generator_count, &budget).unwrap();
                assert_eq!(found.least_cost, worst, "round {round}");
                assert_eq!(least_cost(&classes, &found.counts, 1 << generator_count), worst, "round {round}");
            }
        }
    }

    #[test]
    fn the_methods_agree_on_blocks_too_large_for_a_census() {
        let mut random = Pcg64::seed_from_u64(2);
        let budget = Budget::new(&Limits::default());
        for (generator_count, more, largest, max_cost) in
            [(3, 8, 50, 1), (3, 6, 5, 4), (4, 12, 5, 1), (5, 20, 1, 1)].repeat(4)
        {
            let classes = draw_classes(generator_count, more, largest, max_cost, &mut random);
            let [relaxed, balanced] = [branch_and_bound, balance::hardest]
                .map(|method| method(&classes, 1 << generator_count, &budget).unwrap());
            assert_eq!(relaxed.least_cost, balanced.least_cost);
            assert_eq!(least_cost(&classes, &balanced.counts, 1 << generator_count), balanced.least_cost);
        }
    }

    /// Branch and bound alone doesn't end on these.
    #[test]
    fn irregular_blocks_with_six_generators_take_little_work() {
        let mut random = Pcg64::seed_from_u64(3);
        for more in [40, 70, 150, 500] {
            let classes = draw_classes(6, more, 1, 1, &mut random);
            let found = balance::hardest(&classes, 64, &Budget::new(&Limits::default()).allowing(1 << 23)).unwrap();
            assert_eq!(least_cost(&classes, &found.counts, 64), found.least_cost);
        }
    }
}
