//! Independent parts of a game. Their costs add up, and so do their runs.

use std::sync::Arc;

use super::play::Game;
use crate::model::{Move, Pattern, Term};
use crate::problem::{Action, Condition, Effect, Finish, Ordered, Part, Step, Test};
use crate::wiring::Parts;

pub(crate) struct Subgame {
    pub game: Game,
    /// What the whole game calls each of its clocks, and each of its switches.
    pub clocks: Vec<u32>,
    pub switches: Vec<u32>,
}

impl Subgame {
    /// A switch that touches no clock is in none of them.
    ///
    /// They know nothing of quotas, so under those they serve only to put a solution's presses in another order.
    pub fn split(whole: &Arc<Ordered>) -> Vec<Subgame> {
        let parts = Parts::of_game(whole);
        let part_count = parts.clocks.count();
        if part_count == 1 && parts.switches.get(0).len() == whole.switches.len() && whole.quotas.is_empty() {
            let (clocks, switches) = (parts.clocks.get(0).to_vec(), parts.switches.get(0).to_vec());
            return vec![Subgame { game: Game::new(Arc::clone(whole)), clocks, switches }];
        }
        let mut numbering = Numbering { part_of: vec![0; whole.moduli.len()], index_of: vec![0; whole.moduli.len()] };
        for part in 0..part_count {
            for (index, &clock) in (0..).zip(parts.clocks.get(part)) {
                numbering.part_of[clock as usize] = part;
                numbering.index_of[clock as usize] = index;
            }
        }
        let avoids = numbering.avoids(&whole.avoid, part_count);
        let finishes = numbering.finishes(&whole.finish, part_count);

        let subgame = |(part, (avoid, finish))| {
            let clocks = parts.clocks.get(part).to_vec();
            let switches = parts.switches.get(part).to_vec();
            let problem = Ordered {
                moduli: clocks.iter().map(|&clock| whole.moduli[clock as usize]).collect(),
                overflows: clocks.iter().map(|&clock| whole.overflows[clock as usize]).collect(),
                switches: switches.iter().map(|&switch| numbering.action(&whole.switches[switch as usize])).collect(),
                avoid,
                finish,
                failures: Condition::NEVER,
                quotas: Vec::new(),
            };
            Subgame { game: Game::new(Arc::new(problem)), clocks, switches }
        };
        avoids.into_iter().zip(finishes).enumerate().map(subgame).collect()
    }

    /// Its first row, given the start of the whole game.
    pub fn first_row(&self, start: &[u32]) -> Vec<u32> {
        let positions: Vec<u32> = self.clocks.iter().map(|&clock| start[clock as usize]).collect();
        self.game.first_row(&positions)
    }

    /// One of its moves as the whole game knows it.
    pub fn lift(&self, step: Move) -> Move {
        Move::new(self.switches[step.switch] as usize, step.times)
    }
}

/// Each clock's part, and its number there.
struct Numbering {
    part_of: Vec<usize>,
    index_of: Vec<u32>,
}

impl Numbering {
    /// What names no clock may go to any part.
    fn part_of_first(&self, mut clocks: impl Iterator<Item = usize>) -> usize {
        clocks.next().map_or(0, |clock| self.part_of[clock])
    }

    fn clock(&self, clock: u32) -> u32 {
        self.index_of[clock as usize]
    }

    fn term(&self, term: &Term) -> Term {
        Term { clock: self.clock(term.clock), allowed: term.allowed.clone() }
    }

    fn pattern(&self, pattern: &Pattern) -> Pattern {
        Pattern::new(pattern.terms().iter().map(|term| self.term(term)))
    }

    fn condition(&self, condition: &Condition) -> Condition {
        match condition {
            Condition::AnyOf(patterns) => Condition::AnyOf(patterns.iter().map(|one| self.pattern(one)).collect()),
            Condition::Test(test) => Condition::Test(self.test(test)),
        }
    }

    /// What is computed reads all clocks, so they are one part and keep their numbers.
    fn test(&self, test: &Test) -> Test {
        match test {
            Test::Diagram(diagram) => Test::Diagram(diagram.renumbered(|clock| self.index_of[clock] as usize).into()),
            Test::Computed(_) => test.clone(),
        }
    }

    /// Each pattern lies within one part, and so does a test.
    fn avoids(&self, avoid: &Condition, part_count: usize) -> Vec<Condition> {
        match avoid {
            Condition::AnyOf(patterns) => {
                let mut avoids = vec![Vec::new(); part_count];
                for pattern in patterns {
                    avoids[self.part_of_first(pattern.clocks())].push(self.pattern(pattern));
                }
                avoids.into_iter().map(Condition::AnyOf).collect()
            }
            Condition::Test(_) => {
                let mut avoids = vec![Condition::NEVER; part_count];
                avoids[self.part_of_first(avoid.reads())] = self.condition(avoid);
                avoids
            }
        }
    }

    /// A lone pattern is shared out term by term. A choice of patterns lies within one part.
    fn finishes(&self, finish: &Finish, part_count: usize) -> Vec<Finish> {
        let patterns = match finish {
            Finish::Matching(patterns) => patterns,
            Finish::Same => return vec![Finish::Same],
            Finish::Test(test) => {
                let mut finishes = vec![Finish::Matching(vec![Pattern::default()]); part_count];
                finishes[self.part_of_first(test.clocks().into_iter())] = Finish::Test(self.test(test));
                return finishes;
            }
        };
        let mut terms = vec![Vec::new(); part_count];
        if let [pattern] = &patterns[..] {
            pattern.terms().iter().for_each(|term| terms[self.part_of[term.clock as usize]].push(self.term(term)));
        }
        let matching = |terms| Finish::Matching(vec![Pattern::new(terms)]);
        let mut finishes: Vec<Finish> = terms.into_iter().map(matching).collect();
        if patterns.len() != 1 {
            let part = self.part_of_first(patterns.iter().flat_map(Pattern::clocks));
            finishes[part] = Finish::Matching(patterns.iter().map(|pattern| self.pattern(pattern)).collect());
        }
        finishes
    }

    fn action(&self, action: &Action) -> Action {
        Action {
            condition: action.condition.as_ref().map(|condition| self.condition(condition)),
            steps: action.steps.iter().map(|&step| Step { clock: self.clock(step.clock), ..step }).collect(),
            parts: action.parts.iter().map(|part| self.part(part)).collect(),
            ..*action
        }
    }

    fn part(&self, part: &Part) -> Part {
        let index = |clock: usize| self.index_of[clock] as usize;
        let effect = |effect: &Effect| match effect {
            Effect::Cycle(cycle) => Effect::Cycle(cycle.iter().copied().map(index).collect()),
            &Effect::Set { clock, position } => Effect::Set { clock: index(clock), position },
            &Effect::Step { clock, step } => Effect::Step { clock: index(clock), step },
            Effect::Computed(_) => effect.clone(),
        };
        Part {
            condition: part.condition.as_ref().map(|condition| self.condition(condition)),
            effects: part.effects.iter().map(effect).collect(),
        }
    }
}
