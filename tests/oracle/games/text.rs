//! A game as the text of a puzzle file.

use super::{Game, Part, Pattern};

fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(write).collect::<Vec<_>>().join(", "))
}

fn table(entries: impl Iterator<Item = String>) -> String {
    format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
}

fn pattern(pattern: &Pattern) -> String {
    table(pattern.iter().map(|(clock, allowed)| match allowed[..] {
        [only] => format!("{clock} = {only}"),
        [min, .., max] if max - min + 1 == allowed.len() as u32 => format!("{clock} = {{ min = {min}, max = {max} }}"),
        _ => format!("{clock} = {allowed:?}"),
    }))
}

fn keys(part: &Part) -> Vec<String> {
    let mut keys = Vec::new();
    if let Some(patterns) = &part.condition {
        keys.push(format!("if = {}", list(patterns, pattern)));
    }
    if !part.cycles.is_empty() {
        keys.push(format!("cycle = {:?}", part.cycles));
    }
    if !part.sets.is_empty() {
        keys.push(format!("set = {}", table(part.sets.iter().map(|(clock, face)| format!("{clock} = {face}")))));
    }
    if !part.steps.is_empty() || keys.is_empty() {
        keys.push(format!("clocks = {}", list(part.steps.keys(), usize::to_string)));
        keys.push(format!("step = {}", list(part.steps.values(), i64::to_string)));
    }
    keys
}

impl Game {
    pub fn toml(&self) -> String {
        let mut lines = vec![
            format!("clocks = {}", self.moduli.len()),
            format!("modulus = {:?}", self.moduli),
            format!("overflow = {}", list(&self.ends, |ends| format!("'{ends:?}'").to_lowercase())),
            match &self.targets {
                Some(patterns) => format!("targets = {}", list(patterns, pattern)),
                None => "target = 'same'".into(),
            },
        ];
        if !self.avoid.is_empty() {
            lines.push(format!("avoid = {}", list(&self.avoid, pattern)));
        }
        if self.switches.is_empty() {
            lines.push("switches = []".into());
        }
        for switch in &self.switches {
            lines.push("[[switch]]".into());
            lines.extend(keys(&switch.own));
            lines.push(format!("turn = '{:?}'\ncost = {}", switch.turn, switch.cost).to_lowercase());
            lines.extend(switch.cap.map(|cap| format!("max_presses = {cap}")));
            if !switch.also.is_empty() {
                lines.push(format!("also = {}", list(&switch.also, |part| table(keys(part).into_iter()))));
            }
        }
        lines.join("\n") + "\n"
    }
}
