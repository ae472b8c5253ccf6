//! The wiring as a Graphviz picture.

use petgraph::graph::NodeIndex;

use super::dot::{DotGraph, label, render};
use crate::model::{Condition, Overflow, Puzzle, Shuffle, Wire};

const MOST_LAYERED_ARROWS: usize = 500;
const SWITCH: &str = "shape = box, style = filled, fillcolor = \"#dbe7ff\"";
const PART: &str = "shape = box, style = \"filled,rounded\", fillcolor = \"#f1f5ff\"";
const AVOID: &str = "shape = octagon, style = filled, fillcolor = \"#ffe3e3\"";
const READS: &str = "style = dashed, color = gray40, fontcolor = gray40, constraint = false";

impl Puzzle {
    /// The graph of switches (boxes) and clocks (ellipses) in Graphviz's DOT language. An arrow is
    /// labelled with its step, unless that is 1. A dashed one leads from a clock to a rule that reads it.
    pub fn wiring_dot(&self) -> String {
        let mut sketch = Sketch { puzzle: self, graph: DotGraph::new() };
        // The clocks come first, so that their nodes have their indices.
        for clock in 0..self.clocks.count() {
            let overflow = self.overflow_of(clock);
            let look = match overflow {
                Overflow::Wrap => "shape = ellipse".into(),
                Overflow::Block | Overflow::Clamp => format!("shape = ellipse, xlabel = {}", overflow.keyword()),
            };
            sketch.add_node(&self.clocks.name(clock), &look);
        }
        for switch in 0..self.rules().len() {
            sketch.add_switch(switch);
        }
        if let Some(avoid) = self.avoid() {
            let node = sketch.add_node("avoid", AVOID);
            sketch.add_condition(node, avoid);
        }
        render(&sketch.graph, "rankdir = LR", MOST_LAYERED_ARROWS)
    }
}

struct Sketch<'a> {
    puzzle: &'a Puzzle,
    graph: DotGraph,
}

impl Sketch<'_> {
    fn add_node(&mut self, name: &str, look: &str) -> NodeIndex {
        self.graph.add_node(format!("{}, {look}", label(name)))
    }

    fn add_switch(&mut self, switch: usize) {
        let puzzle = self.puzzle;
        let node = self.add_node(&puzzle.switches.name(&puzzle.clocks, switch), SWITCH);
        self.add_wires(node, puzzle.wires(switch));
        let Some(effects) = puzzle.effects(switch) else { return };
        self.add_rules(node, effects.condition.as_ref(), &effects.shuffle);
        for part in &effects.also {
            let part_node = self.add_node("also", PART);
            self.graph.add_edge(node, part_node, "arrowhead = none".into());
            self.add_wires(part_node, &part.wires);
            self.add_rules(part_node, part.condition.as_ref(), &part.shuffle);
        }
    }

    fn add_wires(&mut self, node: NodeIndex, wires: &[Wire]) {
        for &Wire { clock, step } in wires {
            let shown = if step == 1 { String::new() } else { label(&format!("{step:+}")) };
            self.graph.add_edge(node, clock.into(), shown);
        }
    }

    fn add_rules(&mut self, node: NodeIndex, condition: Option<&Condition>, shuffle: &Shuffle) {
        let clocks = &self.puzzle.clocks;
        if let Some(condition) = condition {
            self.add_condition(node, condition);
        }
        for cycle in &shuffle.cycles {
            for (index, &clock) in cycle.iter().enumerate() {
                let source = clocks.subject(cycle[(index + cycle.len() - 1) % cycle.len()] as usize);
                self.graph.add_edge(node, clock.into(), label(&format!("from {source}")));
            }
        }
        for &(clock, position) in &shuffle.sets {
            let face = clocks.face(clock as usize, position);
            self.graph.add_edge(node, clock.into(), label(&format!("set to {face}")));
        }
    }

    /// Where any of several patterns will do, the arrows of each share its number.
    fn add_condition(&mut self, node: NodeIndex, condition: &Condition) {
        for (index, pattern) in condition.patterns.iter().enumerate() {
            let number = if condition.patterns.len() > 1 { format!("({}) ", index + 1) } else { String::new() };
            for term in pattern.terms() {
                let faces = self.puzzle.clocks.describe_positions(term.clock as usize, &term.allowed);
                let text = label(&format!("{number}if {faces}"));
                self.graph.add_edge(term.clock.into(), node, format!("{text}, {READS}"));
            }
        }
    }
}
