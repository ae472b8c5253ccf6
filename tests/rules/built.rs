//! Every rule can be built in code, and read back.

use clocksolve::{
    Condition, Effect, Error, Overflow, Part, Pattern, Puzzle, Solver, State, SwitchBuilder, Target, Turn,
};

use super::{parse, proved};
use crate::oracle::games::{self, Game, Kind};
use crate::oracle::seeded;

fn patterns(patterns: &[games::Pattern]) -> Vec<Pattern> {
    let narrow = |pattern: Pattern, (&clock, allowed): (&usize, &Vec<u32>)| {
        pattern.and(clock, allowed.iter().map(|&position| position..=position))
    };
    patterns.iter().map(|terms| terms.iter().fold(Pattern::default(), narrow)).collect()
}

/// Steps first, since the order in which kinds of effects are given must not count.
fn effects(part: &games::Part) -> Vec<Effect> {
    let steps = part.steps.iter().map(|(&clock, &step)| Effect::Step { clock, step: step as i32 });
    let sets = part.sets.iter().map(|(&clock, &position)| Effect::Set { clock, position });
    steps.chain(sets).chain(part.cycles.iter().cloned().map(Effect::Cycle)).collect()
}

fn build(game: &Game) -> Puzzle {
    let avoid = Condition::AnyOf(patterns(&game.avoid));
    let mut puzzle = Puzzle::builder(game.moduli.clone()).overflows(game.ends.clone()).avoid(avoid);
    for switch in &game.switches {
        let mut built = SwitchBuilder::new([]).effects(effects(&switch.own)).turn(switch.turn).cost(switch.cost);
        if let Some(cap) = switch.cap {
            built = built.max_presses(cap);
        }
        if let Some(any) = &switch.own.condition {
            built = built.only_if(Condition::AnyOf(patterns(any)));
        }
        for part in &switch.also {
            built = built.also(match &part.condition {
                Some(any) => Part::new(effects(part)).only_if(Condition::AnyOf(patterns(any))),
                None => Part::new(effects(part)),
            });
        }
        puzzle = puzzle.switch(built);
    }
    puzzle.build().unwrap()
}

#[test]
fn a_built_puzzle_has_the_rules_of_its_file_and_the_costs_of_the_oracle() {
    let mut random = seeded(21);
    for _ in 0..150 {
        let game = Game::random(Kind::Mixed, 100, &mut random);
        let (puzzle, file) = (build(&game), parse(&game.toml()));
        assert_eq!((puzzle.avoid(), puzzle.order_matters()), (file.puzzle().avoid(), game.order_matters()));
        assert!(puzzle.clocks().map(|clock| clock.overflow()).eq(file.puzzle().clocks().map(|clock| clock.overflow())));
        for (built, read) in puzzle.switches().zip(file.puzzle().switches()) {
            assert_eq!(
                (built.condition(), built.effects(), built.also()),
                (read.condition(), read.effects(), read.also())
            );
            assert!(built.wires().eq(read.wires()));
        }
        let target = game.targets.as_ref().map_or(Target::same(), |any| puzzle.target_any_of(patterns(any)).unwrap());
        assert_eq!(&target, file.target());
        let start = game.shuffled_target(&mut random);
        let answer = Solver::new(&puzzle).solve(&State::new(start.clone()), &target).unwrap();
        assert_eq!(proved(answer.outcome()), game.least_cost(&start), "{}", game.toml());
    }
}

#[test]
fn steps_on_one_clock_add_up() {
    let switch = SwitchBuilder::new([0]).effects([Effect::Step { clock: 0, step: 2 }]);
    let puzzle = Puzzle::builder([5]).switch(switch).build().unwrap();
    assert!(puzzle.switch(0).unwrap().wires().eq([(0, 3)]));
}

#[test]
fn rules_that_do_not_fit_the_clocks_are_refused() {
    let with = |effect| SwitchBuilder::new([]).effects([effect]);
    let set = |clock, position| Effect::Set { clock, position };
    for (switch, code) in [
        (with(Effect::Cycle(vec![0, 3])), "unknown-clock"),
        (with(Effect::Cycle(vec![])), "bad-value"),
        (with(Effect::Cycle(vec![0, 1, 0])), "repeated-clock"),
        (with(Effect::Cycle(vec![0, 2])), "conflict"),
        (with(set(0, 2)), "bad-state"),
        (with(set(0, 1)).turn(Turn::Both), "conflict"),
        (SwitchBuilder::new([0]).also(Part::new([Effect::Step { clock: 9, step: 0 }])), "unknown-clock"),
        (SwitchBuilder::new([0]).also(Part::new([])).turn(Turn::Any), "conflict"),
        (SwitchBuilder::new([0]).only_if(Pattern::showing([(usize::MAX, 0)])), "bad-state"),
        (SwitchBuilder::new([0]).also(Part::new([]).only_if(Pattern::showing([(2, 3)]))), "bad-state"),
    ] {
        let built = Puzzle::builder([2, 2, 3]).switch(switch.clone()).build();
        assert!(matches!(built, Err(Error::Invalid(faults)) if faults[0].code() == code), "{switch:?}");
    }
    assert!(Puzzle::builder([2, 2]).avoid(Pattern::showing([(0, 2)])).build().is_err());
    assert!(Puzzle::builder([2, 2]).overflows([Overflow::Block; 3]).build().is_err());
    assert!(Puzzle::builder([2]).build().unwrap().target_any_of(vec![Pattern::showing([(1, 0)])]).is_err());
}
