//! The wiring as a Graphviz picture.

use petgraph::Graph;
use petgraph::dot::{Config, Dot};

use crate::model::Puzzle;

/// A DOT `label` attribute that shows `text` as it is. Graphviz reads escapes and HTML entities in
/// labels, and petgraph guards only against the former.
pub(super) fn label(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("label = \"{escaped}\"")
}

impl Puzzle {
    /// The graph of switches (boxes) and clocks (ellipses) in Graphviz's DOT language. An arrow is
    /// labelled with its step, unless that is 1.
    pub fn wiring_dot(&self) -> String {
        let mut graph = Graph::<String, String>::new();
        let mut add_node = |name: &str, look: &str| graph.add_node(format!("{}, {look}", label(name)));
        let clocks: Vec<_> = self.clocks().map(|clock| add_node(&clock.name(), "shape = ellipse")).collect();
        for switch in self.switches() {
            let look = "shape = box, style = filled, fillcolor = \"#dbe7ff\"";
            let node = graph.add_node(format!("{}, {look}", label(&switch.name())));
            for (clock, step) in switch.wires() {
                let shown = if step == 1 { String::new() } else { label(&format!("{step:+}")) };
                graph.add_edge(node, clocks[clock], shown);
            }
        }
        render(&graph, "rankdir = LR")
    }
}

/// A graph whose weights are DOT attributes, under some settings for the whole.
pub(super) fn render(graph: &Graph<String, String>, settings: &str) -> String {
    let bare = [Config::NodeNoLabel, Config::EdgeNoLabel, Config::GraphContentOnly];
    let content = Dot::with_attr_getters(graph, &bare, &|_, edge| edge.weight().clone(), &|_, node| node.1.clone());
    format!("digraph {{\n    {settings}\n{content}}}\n")
}
