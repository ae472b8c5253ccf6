//! Graphs in Graphviz's DOT language.

use petgraph::Graph;
use petgraph::dot::{Config, Dot};

use crate::diagnostic::steers_terminal;

/// Graphviz can't read a string of 16 KiB, or lay out a very wide node.
const LONGEST_LABEL: usize = 2000;
const LONGEST_LINE: usize = 120;

/// A graph whose weights are DOT attributes.
pub(super) type DotGraph = Graph<String, String>;

/// A DOT `label` attribute that shows `text` as it is. Graphviz reads escapes and HTML entities in
/// labels, and petgraph guards only against the former.
pub(super) fn label(text: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST_LABEL {
            escaped.push('…');
            break;
        }
        if index > 0 && index % LONGEST_LINE == 0 {
            escaped += "\\n";
        }
        match character {
            '\\' | '"' => escaped.extend(['\\', character]),
            '&' => escaped += "&amp;",
            _ if steers_terminal(character) => escaped += &format!("&#{};", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    format!("label = \"{escaped}\"")
}

/// A graph is drawn in layers, with `layered_settings`, if it has at most `max_layered` arrows.
/// On more, that layout takes minutes, and a force-directed one a moment.
pub(super) fn render(graph: &DotGraph, layered_settings: &str, max_layered: usize) -> String {
    let settings = if graph.edge_count() <= max_layered {
        layered_settings
    } else {
        "layout = sfdp; overlap = scale; outputorder = edgesfirst"
    };
    let bare = [Config::NodeNoLabel, Config::EdgeNoLabel, Config::GraphContentOnly];
    let content = Dot::with_attr_getters(graph, &bare, &|_, edge| edge.weight().clone(), &|_, node| node.1.clone());
    format!("digraph {{\n    {settings}\n{content}}}\n")
}
