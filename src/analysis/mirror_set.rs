//! A set of levels, in which a level's rotations and mirror images find it.

use rustc_hash::FxHashMap;

use super::mirrors::{PatternForm, Symmetry, symmetries};
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Goal, Puzzle, State, Target};

/// A symmetry of the rules may take one level's target to another's, so targets are part of what is compared.
pub(crate) struct Mirrors<'a, T> {
    puzzle: &'a Puzzle,
    budget: &'a Budget,
    /// Those that keep the rules, whatever the target.
    of_rules: Option<Vec<Symmetry>>,
    /// A number for each target, and for each image of one.
    numbers: FxHashMap<Form, usize>,
    /// For each target, the symmetries to try with the number of its image. The identity is the first.
    images: FxHashMap<Goal, Vec<(Symmetry, usize)>>,
    levels: FxHashMap<(State, usize), T>,
    memory: Reservation,
}

#[derive(PartialEq, Eq, Hash)]
enum Form {
    Patterns(Vec<PatternForm>),
    /// `"same"` or a formula, which only symmetries that keep it are tried on.
    Kept(Goal),
}

impl<'a, T> Mirrors<'a, T> {
    pub fn new(puzzle: &'a Puzzle, budget: &'a Budget) -> Self {
        Mirrors {
            puzzle,
            budget,
            of_rules: None,
            numbers: FxHashMap::default(),
            images: FxHashMap::default(),
            levels: FxHashMap::default(),
            memory: budget.empty_reservation(),
        }
    }

    /// What was inserted with this level, or with an image of it.
    pub fn find(&mut self, start: &State, target: &Target) -> Result<Option<&T>, Stop> {
        self.prepare(target)?;
        let mut images = self.images[target.goal()].iter();
        Ok(images.find_map(|(symmetry, number)| self.levels.get(&(symmetry.image(start), *number))))
    }

    pub fn insert(&mut self, start: &State, target: &Target, value: T) -> Result<(), Stop> {
        self.prepare(target)?;
        self.memory.grow(128 + size_of_val(start.positions()))?;
        self.levels.insert((start.clone(), self.images[target.goal()][0].1), value);
        Ok(())
    }

    fn prepare(&mut self, target: &Target) -> Result<(), Stop> {
        if self.images.contains_key(target.goal()) {
            return Ok(());
        }
        let (puzzle, budget) = (self.puzzle, self.budget);
        let others = match (target.goal(), &self.of_rules) {
            (Goal::Formulas(_), _) => symmetries(puzzle, target, budget)?,
            (Goal::Positions(_) | Goal::Same | Goal::Patterns(_), Some(known)) => known.clone(),
            // Every symmetry keeps "same".
            (Goal::Positions(_) | Goal::Same | Goal::Patterns(_), None) => {
                self.of_rules.insert(symmetries(puzzle, &Target::same(), budget)?).clone()
            }
        };
        self.memory.grow((1 + others.len()) * 128 * puzzle.clocks.count())?;
        let mut images = Vec::new();
        for symmetry in std::iter::once(Symmetry::identity(puzzle)).chain(others) {
            let form = symmetry.target(target).map_or_else(|| Form::Kept(target.goal().clone()), Form::Patterns);
            let next = self.numbers.len();
            images.push((symmetry, *self.numbers.entry(form).or_insert(next)));
        }
        self.images.insert(target.goal().clone(), images);
        Ok(())
    }
}
