//! Tells whether formulas of two puzzles are the same tree, with the same `let`s and bindings.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::pairing::{NEW, OLD};
use crate::model::{Clause, Constant, Expr, Face, Formula, Node, Setting, Source, Variables};

/// Equal keys mean the same. Unequal ones may too.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FormulaKey {
    tree: usize,
    binding: Vec<Constant>,
}

#[derive(Default)]
pub(super) struct FormulaKeys {
    /// Each tree as text, with its number.
    trees: RefCell<FxHashMap<String, usize>>,
    known: RefCell<FxHashMap<*const Source, usize>>,
    is_setting_shared: OnceCell<bool>,
}

impl FormulaKeys {
    pub fn key(&self, frame: &Frame, side: usize, formula: &Formula) -> FormulaKey {
        let binding = if formula.source.uses_binding { formula.binding.values.to_vec() } else { Vec::new() };
        FormulaKey { tree: self.number(frame, side, &formula.source), binding }
    }

    fn number(&self, frame: &Frame, side: usize, source: &Arc<Source>) -> usize {
        if let Some(&number) = self.known.borrow().get(&Arc::as_ptr(source)) {
            return number;
        }
        // Where clocks differ, that is the change, and not each formula that reads them.
        let is_shared = *self.is_setting_shared.get_or_init(|| frame.has_changes || is_setting_shared(frame));
        let mut text = if is_shared { String::new() } else { side.to_string() };
        self.write(frame, side, &source.root, &source.setting, &mut text);
        let mut trees = self.trees.borrow_mut();
        let next = trees.len();
        let number = *trees.entry(text).or_insert(next);
        // One puzzle may stand on both sides, but its setting is shared then.
        self.known.borrow_mut().insert(Arc::as_ptr(source), number);
        number
    }

    fn write(&self, frame: &Frame, side: usize, node: &Node, setting: &Setting, text: &mut String) {
        let head = match &node.expr {
            Expr::None => "none".into(),
            Expr::Bool(truth) => truth.to_string(),
            Expr::Int(number) => number.to_string(),
            Expr::Word(word) => format!("{:?}", setting.word(*word)),
            Expr::Text(text) => format!("{text:?}"),
            Expr::Local(slot) => format!("local {slot}"),
            Expr::Bound(index) => format!("bound {index}"),
            Expr::Let(definition) => format!("let {}", self.number(frame, side, &definition.source)),
            Expr::Clocks => "clocks".into(),
            Expr::Cells => "cells".into(),
            Expr::Shown(clock) => format!("shown {}", frame.clock(side, *clock)),
            Expr::Face { .. } => "face".into(),
            Expr::Faces => "faces".into(),
            Expr::Region(_) => "region".into(),
            Expr::Call(function, _) => format!("call {function:?}"),
            Expr::List(_) => "list".into(),
            Expr::Tuple(_) => "tuple".into(),
            Expr::Dict(_) => "dict".into(),
            Expr::Unary(operator, _) => format!("unary {operator:?}"),
            Expr::Binary(_, links) => format!("binary {:?}", Vec::from_iter(links.iter().map(|link| link.0))),
            Expr::Compare(_, links) => format!("compare {:?}", Vec::from_iter(links.iter().map(|link| link.0))),
            Expr::And(_) => "and".into(),
            Expr::Or(_) => "or".into(),
            Expr::Choice(_) => "choice".into(),
            Expr::Index(_) => "index".into(),
            Expr::Slice(_) => "slice".into(),
            Expr::Comprehension { gather, clauses, .. } => {
                let clause = |clause: &Clause| match clause {
                    Clause::For(variables, _) => slots(variables),
                    Clause::If(_) => "if".into(),
                };
                format!("gather {gather:?} {:?}", Vec::from_iter(clauses.iter().map(clause)))
            }
        };
        *text += &format!("({head}");
        for child in node.expr.children() {
            self.write(frame, side, child, setting, text);
        }
        text.push(')');
    }
}

fn slots(variables: &Variables) -> String {
    match variables {
        Variables::Slot(slot, _) => slot.to_string(),
        Variables::Unpack(inner, _) => format!("[{}]", Vec::from_iter(inner.iter().map(slots)).join(" ")),
    }
}

/// Whether formulas see the same of both puzzles, whose clocks are known to be equal but for their order.
fn is_setting_shared(frame: &Frame) -> bool {
    let [old, new] = frame.puzzles.map(|puzzle| &**puzzle.vocabulary.setting(&puzzle.clocks));
    let has_same_faces = |clock: usize| {
        (0..old.clocks.moduli[clock]).all(|position| match (old.face(clock, position), new.face(clock, position)) {
            (Face::Int(before), Face::Int(after)) => before == after,
            (Face::Word(before), Face::Word(after)) => old.word(before) == new.word(after),
            (Face::Int(_), Face::Word(_)) | (Face::Word(_), Face::Int(_)) => false,
        })
    };
    let lists = match old.clocks.faces.len().max(new.clocks.faces.len()) {
        0 => 0,
        1 => 1,
        _ => old.clocks.count(),
    };
    frame.pairs.pairs().all(|pair| pair[OLD] == pair[NEW] && old.place(pair[OLD]) == new.place(pair[NEW]))
        && (old.rows, old.columns, old.wraps()) == (new.rows, new.columns, new.wraps())
        && (old.clocks.first_id, &old.clocks.names, &old.arcs) == (new.clocks.first_id, &new.clocks.names, &new.arcs)
        && (0..lists).all(has_same_faces)
}
