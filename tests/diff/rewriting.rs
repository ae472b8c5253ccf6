//! Writes a game as a file, in a random one of the many ways that mean the same.

use clocksolve::{Overflow, Turn};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::oracle::games::{Game, Part, Pattern, Switch};
use crate::oracle::{Random, all_lists};

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn table(entries: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", Vec::from_iter(entries).join(", "))
}

fn name(clock: usize) -> String {
    format!("'c{clock}'")
}

fn face(position: u32) -> String {
    format!("'f{position}'")
}

/// Clocks are called `c0` and so on. If `is_named`, switches are `s0` and cases `l0` and so on.
pub fn written(game: &Game, starts: &[Vec<u32>], is_named: bool, random: &mut Random) -> String {
    let mut writer = Writer { game, random };
    let order = writer.shuffled(0..game.moduli.len());
    // A circle of faces may begin anywhere.
    let shift = if game.ends.iter().all(|&ends| ends == Overflow::Wrap) { writer.random.random_range(0..3) } else { 0 };
    let faces = |&clock: &usize| list((0..game.moduli[clock]).map(|at| face((at + shift) % game.moduli[clock])));
    let mut lines = vec![
        format!("clocks = {}", list(order.iter().copied().map(name))),
        format!("faces = {}", list(order.iter().map(faces))),
        format!("overflow = {}", list(order.iter().map(|&clock| format!("'{:?}'", game.ends[clock])))),
    ];
    lines.push(match &game.targets {
        Some(patterns) => format!("targets = {}", writer.condition(patterns)),
        None if writer.random.random_bool(0.5) => "target = 'same'".into(),
        None => {
            let all_at = |position| order.iter().map(|&clock| (clock, vec![position])).collect();
            format!("targets = {}", writer.condition(&Vec::from_iter((0..game.moduli[0]).map(all_at))))
        }
    });
    if !game.avoid.is_empty() {
        lines.push(format!("avoid = {}", writer.condition(&game.avoid)));
    }
    if game.switches.is_empty() {
        lines.push("switches = []".into());
    }
    for (index, switch) in writer.shuffled(game.switches.iter().enumerate()) {
        lines.push("[[switch]]".into());
        lines.extend(is_named.then(|| format!("name = 's{index}'")));
        lines.extend(writer.switch(switch));
    }
    for (index, start) in writer.shuffled(starts.iter().enumerate()) {
        lines.push(format!("[[case]]\nstart = {}", list(order.iter().map(|&clock| face(start[clock])))));
        lines.extend(is_named.then(|| format!("name = 'l{index}'")));
    }
    lines.join("\n")
}

struct Writer<'a> {
    game: &'a Game,
    random: &'a mut Random,
}

impl Writer<'_> {
    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        items.shuffle(self.random);
        items
    }

    fn condition(&mut self, patterns: &[Pattern]) -> String {
        let mut items = Vec::new();
        for pattern in patterns {
            let terms = self.shuffled(pattern);
            let faces = |allowed: &[u32]| list(allowed.iter().copied().map(face));
            match self.random.random_range(0..6) {
                0 => {
                    let tests = terms.iter().map(|(clock, allowed)| format!("c{clock} in {}", faces(allowed)));
                    items.push(format!("\"= {}\"", Vec::from_iter(tests).join(" and ")));
                }
                1 => {
                    for choice in all_lists(terms.iter().map(|(_, allowed)| allowed.iter().copied())) {
                        items.push(table(
                            terms.iter().zip(choice).map(|(term, at)| format!("c{} = {}", term.0, face(at))),
                        ));
                    }
                }
                _ => items.push(table(terms.iter().map(|(clock, allowed)| format!("c{clock} = {}", faces(allowed))))),
            }
        }
        list(self.shuffled(items))
    }

    fn switch(&mut self, switch: &Switch) -> Vec<String> {
        let (mut own, mut also) = (switch.own.clone(), switch.also.clone());
        // Steps are summed, wherever they stand.
        if switch.turn == Turn::Forward && self.random.random_ratio(1, 5) {
            also.extend(own.steps.pop_first().map(|step| Part { steps: [step].into(), ..Part::default() }));
        }
        let mut keys = self.part(&own);
        keys.extend([format!("turn = '{:?}'", switch.turn), format!("cost = {}", switch.cost)]);
        keys.extend(switch.cap.map(|cap| format!("max_presses = {cap}")));
        if !also.is_empty() {
            keys.push(format!("also = {}", list(also.iter().map(|part| table(self.part(part))))));
        }
        self.shuffled(keys)
    }

    fn part(&mut self, part: &Part) -> Vec<String> {
        let mut keys =
            Vec::from_iter(part.condition.as_ref().map(|patterns| format!("if = {}", self.condition(patterns))));
        let mut cycles = Vec::new();
        for mut cycle in part.cycles.clone() {
            let by = self.random.random_range(0..cycle.len());
            cycle.rotate_left(by);
            if self.random.random_ratio(1, 3) {
                cycles.extend(cycle[1..].iter().map(|&other| list([cycle[0], other].map(name))));
            } else {
                cycles.push(list(cycle.into_iter().map(name)));
            }
        }
        if !cycles.is_empty() {
            keys.push(format!("cycle = {}", list(cycles)));
        }
        if !part.sets.is_empty() {
            let sets = self.shuffled(&part.sets).into_iter().map(|(clock, &at)| format!("c{clock} = {}", face(at)));
            keys.push(format!("set = {}", table(sets)));
        }
        if !part.steps.is_empty() || (part.cycles.is_empty() && part.sets.is_empty()) {
            let steps = self.shuffled(part.steps.clone());
            keys.push(format!("clocks = {}", list(steps.iter().map(|step| name(step.0)))));
            let amounts = list(steps.iter().map(|&(clock, step)| {
                let rounds = if self.game.ends[clock] == Overflow::Wrap { self.random.random_range(-1..=1) } else { 0 };
                (step + rounds * i64::from(self.game.moduli[clock])).to_string()
            }));
            let is_formula = self.random.random_ratio(1, 6);
            keys.push(if is_formula { format!("step = '= {amounts}'") } else { format!("step = {amounts}") });
        }
        keys
    }
}
