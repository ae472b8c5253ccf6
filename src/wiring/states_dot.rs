//! The state graph as a Graphviz picture.

use petgraph::Graph;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dot::{label, render};
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Move, Puzzle, Solution, State, Target, Turn};
use crate::verify::Replay;

const MOST_STATES: usize = 4096;
const MOST_ARROWS: usize = 40_000;
const MOST_CLOCKS_OR_SWITCHES: usize = 400;
/// Moves that turn out not to be allowed take time too.
const MOST_MOVES_TRIED: usize = 1 << 19;
/// Graphviz's layered layout takes minutes on more arrows than this.
const MOST_LAYERED_ARROWS: usize = 600;
const MARKED: &str = "color = \"#d9480f\", fontcolor = \"#d9480f\", penwidth = 3";

/// A state, and the presses used of each switch whose cap can matter.
type Situation = (State, Vec<u64>);

fn too_big() -> Error {
    let message = format!(
        "the state graph is too big to draw: the limit is {MOST_STATES} states, {MOST_ARROWS} arrows, and {MOST_CLOCKS_OR_SWITCHES} clocks or switches"
    );
    Diagnostic::error("limit", message).advise("the wiring can be drawn at any size").into()
}

impl Puzzle {
    /// The states that `start` can reach and the moves between them, in Graphviz's DOT language.
    /// The start is filled, states that meet `target` have a double border, and the path of
    /// `solution` is bold and red.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the graph is too big to draw, or an argument doesn't fit the puzzle.
    pub fn states_dot(&self, start: &State, target: &Target, solution: Option<&Solution>) -> Result<String, Error> {
        self.check_state(start).and(self.check_target(target))?;
        let moves: Vec<Move> = self.single_moves().take(MOST_ARROWS + 1).collect();
        if moves.len() > MOST_ARROWS || self.clocks.count().max(self.rules().len()) > MOST_CLOCKS_OR_SWITCHES {
            return Err(too_big());
        }
        let first: Situation = (start.clone(), vec![0; self.rules().len()]);
        let mut graph = Graph::<Situation, Move>::new();
        let mut nodes = FxHashMap::from_iter([(first.clone(), graph.add_node(first.clone()))]);
        let mut done = 0;
        while done < graph.node_count() {
            if done * moves.len() > MOST_MOVES_TRIED {
                return Err(too_big());
            }
            let from = NodeIndex::new(done);
            for &step in &moves {
                let Some(next) = self.after(&graph[from], step) else { continue };
                let to = *nodes.entry(next.clone()).or_insert_with(|| graph.add_node(next));
                graph.add_edge(from, to, step);
                if graph.node_count() > MOST_STATES || graph.edge_count() > MOST_ARROWS {
                    return Err(too_big());
                }
            }
            done += 1;
        }

        let (mut path, mut at) = (FxHashSet::default(), first);
        for Move { switch, times } in solution.map(Solution::moves).unwrap_or_default() {
            let is_one_move = self.rules().get(switch).is_some_and(|rule| rule.turn == Turn::Any);
            let (step, repeats) = if is_one_move { (times, 1) } else { (times.signum(), times.unsigned_abs()) };
            for _ in 0..repeats.min(MOST_STATES as u64) {
                let next = self.after(&at, Move::new(switch, step)).filter(|next| nodes.contains_key(next));
                let next =
                    next.ok_or_else(|| Diagnostic::error("illegal-press", "the solution is not one of this start"))?;
                path.insert((nodes[&at], switch, step));
                at = next;
            }
        }
        let is_on_path = |edge| {
            let Move { switch, times } = graph[edge];
            graph.edge_endpoints(edge).is_some_and(|(from, _)| path.contains(&(from, switch, times)))
        };
        let is_layered = graph.edge_count() <= MOST_LAYERED_ARROWS;
        let drawn = graph.map(
            |node, (state, _)| {
                let border = if Replay::unchecked(self, state.positions()).has_reached(target) {
                    ", peripheries = 2"
                } else {
                    ""
                };
                let fill = if node.index() == 0 { ", style = filled, fillcolor = \"#ffe8cc\"" } else { "" };
                format!("{}, shape = box{border}{fill}", label(&self.format_state(state)))
            },
            |edge, &step| {
                let text = label(&self.format_move(step));
                format!("{text}, {}", if is_on_path(edge) { MARKED } else { "color = gray60, fontcolor = gray40" })
            },
        );
        Ok(render(&drawn, if is_layered { "" } else { "layout = sfdp; overlap = scale; outputorder = edgesfirst" }))
    }

    fn single_moves(&self) -> impl Iterator<Item = Move> {
        self.rules().iter().enumerate().flat_map(|(switch, rule)| {
            let (ahead, back) = rule.move_amounts(self.wraps());
            (-back..=ahead).filter(|&times| times != 0).map(move |times| Move::new(switch, times))
        })
    }

    fn after(&self, (state, used): &Situation, step: Move) -> Option<Situation> {
        let mut replay = Replay::unchecked(self, state.positions());
        replay.press(step).ok()?;
        let (rule, mut used) = (self.rules()[step.switch], used.clone());
        if let Some(cap) = rule.binding_cap(self.wraps()) {
            used[step.switch] = Some(used[step.switch] + 1).filter(|&presses| presses <= cap)?;
        }
        Some((replay.state(), used))
    }
}
