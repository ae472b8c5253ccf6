//! The shape of a puzzle file, declared once. Reading, the report of unknown keys and the schema
//! all come from it, so the comments on keys are what editors show.
//!
//! `Key<T>` is a key that accepts a `T`, `Vec<T>` a list, and `Entries<T>` a table with any keys. Which
//! keys a table needs, and which exclude each other, is in [`keys`](super::keys).

use super::declare::{choices, keywords, tables};
use super::document::Kind;
use super::field::{AtLeast, Entries, Field, Key, OrFormula};
use super::reader::{Reader, Shape};
use crate::diagnostic::Diagnostic;

/// The newest format that this version reads.
pub(super) const FORMAT: i64 = 1;

tables! {
    pub(super) struct File {
        /// The version of the file format.
        pub format: Key<AtLeast<1>>,
        /// The puzzle's name. The default is the file's stem.
        pub name: Key<String>,
        /// A line about the puzzle.
        pub description: Key<String>,
        /// A count, or a list of names. A matrix, a grid, a list of moduli or of faces for each clock, or the start
        /// implies it.
        pub clocks: Key<Clocks>,
        /// How many positions a clock has: one number, or one per clock. Faces imply it.
        pub modulus: Key<OneOrList<Modulus>>,
        /// What the positions are called, in turning order; or one such list per clock.
        pub faces: Key<Faces>,
        /// Where the numbering of clocks, switches, rows and columns starts: 0 or 1.
        pub first_id: Key<i64>,
        /// Clocks per row, for pictures and for states in rows.
        pub columns: Key<AtLeast<1>>,
        /// For pictures: "centred", or rows that name the clocks, with . for a gap.
        pub layout: Key<Drawing>,
        /// For pictures: lines of text, each with the clocks that it stands over, as in { Front = [0, 1] }.
        pub captions: Key<Entries<ClockList>>,
        /// What forwards and backwards are called, as in ["clockwise", "anticlockwise"].
        pub directions: Key<Vec<String>>,
        /// Where the clocks begin: a list of faces or of rows, a string, or one face for every clock.
        pub start: Key<State>,
        /// A state in which ? leaves a clock free, a table from clocks to faces, "same", or a formula: "= sum(x) == 3".
        pub target: Key<Pattern>,
        /// Several targets, of which any one will do.
        pub targets: Key<Vec<Pattern>>,
        /// States that may never show: a pattern or a formula, or a list of them.
        pub avoid: Key<Condition>,
        /// Names for values or formulas, which every formula of the file can use.
        pub r#let: Key<Entries<AnyValue>>,
        /// The default for every switch.
        pub turn: Key<Turn>,
        /// What happens at the ends of the clocks: one rule, or one per clock.
        pub overflow: Key<OneOrList<Overflow>>,
        /// The clocks of each switch, at step 1: a list, or a table by name.
        pub switches: Key<Switches>,
        /// One row per switch, one step per clock.
        pub matrix: Key<Vec<Vec<i64>>>,
        /// One table per switch.
        pub switch: Key<Vec<Switch>>,
        /// One clock and one switch per cell.
        pub grid: Key<Grid>,
        /// One switch per clock, which turns that clock and its neighbours.
        pub graph: Key<Graph>,
        /// Levels, with what `check` should find.
        pub case: Key<Vec<Case>>,
        /// What `check` should prove of the puzzle.
        pub require: Key<Require>,
    }

    pub(super) struct Switch {
        /// The default is its number. With for, each {…} is replaced by its value.
        pub name: Key<String>,
        /// How to work it on the real thing. With for, each {…} is replaced by its value.
        pub description: Key<String>,
        /// Makes one switch for each binding, as in "a in clocks for b in clocks if a != b".
        pub r#for: Key<String>,
        /// Names for values or formulas, which the formulas of this table can use.
        pub r#let: Key<Entries<AnyValue>>,
        /// The clocks that it turns, by number or by name.
        pub clocks: Key<OrFormula<ClockList>>,
        /// Positions per press: one integer, or one per listed clock.
        pub step: Key<Steps>,
        /// Instead of clocks and step: the states that showed while it was pressed again and again.
        pub seen: Key<Vec<State>>,
        /// The default is the top-level turn.
        pub turn: Key<Turn>,
        /// The cost of one move.
        pub cost: Key<Cost>,
        /// A cap on its presses, counting both directions.
        pub max_presses: Key<Cap>,
        /// It can be pressed only while this pattern or formula, or one of this list, holds.
        pub r#if: Key<Condition>,
        /// Clocks that each pass their position to the next; or a list of such lists.
        pub cycle: Key<OrFormula<Cycles>>,
        /// Puts clocks on faces.
        pub set: Key<OrFormula<Entries<Face>>>,
        /// Further parts of the same press.
        pub also: Key<Vec<Part>>,
        /// A drawing that makes one switch for each place where it fits: steps, as in "#. / ##", or a rewrite, as in
        /// "1 1 0 -> 0 0 1".
        pub stamp: Key<Drawing>,
        /// Whether the stamp's quarter turns count too.
        pub rotate: Key<bool>,
        /// Whether the stamp's mirror images count too.
        pub mirror: Key<bool>,
        /// How often this table's switches are pressed, all together: a number, or a range.
        pub uses: Key<Uses>,
    }

    pub(super) struct Part {
        /// The part applies only if this matches before the press.
        pub r#if: Key<Condition>,
        /// Clocks that each pass their position to the next; or a list of such lists.
        pub cycle: Key<OrFormula<Cycles>>,
        /// Puts clocks on faces.
        pub set: Key<OrFormula<Entries<Face>>>,
        /// The clocks that it turns, by number or by name.
        pub clocks: Key<OrFormula<ClockList>>,
        /// Positions per press: one integer, or one per listed clock.
        pub step: Key<Steps>,
    }

    pub(super) struct Grid {
        /// The height. A shape, or a start in rows, implies it.
        pub rows: Key<AtLeast<1>>,
        /// The width. A shape, or a start in rows, implies it.
        pub columns: Key<AtLeast<1>>,
        /// The same as columns.
        pub cols: Key<AtLeast<1>>,
        /// A drawing: # a cell, o a clock with no switch, . a hole, or the mark of a tile.
        pub shape: Key<Drawing>,
        /// Which cells a press turns. With "none" the board makes no switches.
        pub pattern: Key<Neighbours>,
        /// Instead of a pattern, a drawing centred on the pressed cell: # step 1, a digit that step, - step -1.
        pub stencil: Key<Drawing>,
        /// Whether the edges join up.
        pub wrap: Key<bool>,
        /// Whether a named pattern turns the pressed cell.
        #[serde(rename = "self")]
        pub turns_self: Key<bool>,
        /// A cell can be pressed only while this matches. The clock `self` is that cell.
        pub r#if: Key<Condition>,
        /// Further parts of every press.
        pub also: Key<Vec<Part>>,
        /// The cost of one move.
        pub cost: Key<Cost>,
        /// A cap on the presses of each cell.
        pub max_presses: Key<Cap>,
        /// Cells with rules of their own, by their mark in the shape.
        pub tiles: Key<Entries<Tile>>,
    }

    /// What the cells with one mark do. Each key overrides the grid's key of that name.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Tile {
        pub pattern: Key<Neighbours>,
        pub stencil: Key<Drawing>,
        #[serde(rename = "self")]
        pub turns_self: Key<bool>,
        pub r#if: Key<Condition>,
        pub also: Key<Vec<Part>>,
        pub cost: Key<Cost>,
        pub max_presses: Key<Cap>,
    }

    pub(super) struct Graph {
        /// Pairs of clocks.
        pub edges: Key<Vec<ClockList>>,
        /// Whether a switch turns its own clock.
        #[serde(rename = "self")]
        pub turns_self: Key<bool>,
        /// A switch can be pressed only while this matches. The clock `self` is its own.
        pub r#if: Key<Condition>,
        /// Further parts of every press.
        pub also: Key<Vec<Part>>,
        /// The cost of one move.
        pub cost: Key<Cost>,
        /// A cap on the presses of each switch.
        pub max_presses: Key<Cap>,
    }

    pub(super) struct Case {
        /// The level's name.
        pub name: Key<Label>,
        /// A line about the level.
        pub description: Key<String>,
        /// Where the clocks begin.
        pub start: Key<State>,
        /// Replaces the top-level target or targets.
        pub target: Key<Pattern>,
        /// Several targets, of which any one will do.
        pub targets: Key<Vec<Pattern>>,
        /// The least cost, a range for it, or whether there is one.
        pub expect: Key<Expect>,
        /// Require exactly one cheapest solution.
        pub unique: Key<bool>,
        /// Moves that must reach the target at the least cost, such as "green*6, black*2".
        pub solution: Key<String>,
        /// Require that every cheapest solution presses every switch.
        pub needs_every_switch: Key<bool>,
    }

    pub(super) struct Require {
        /// Every state can reach the target.
        pub always_solvable: Key<bool>,
        /// No start has two solutions.
        pub unique_solution: Key<bool>,
        /// No solvable start costs more.
        pub worst_case: Key<AtLeast<0>>,
        /// No two cases share their start and target.
        pub distinct_cases: Key<bool>,
        /// No solvable case is a rotation or mirror image of another.
        pub no_mirrors: Key<bool>,
        /// No case is solved by always making a move that looks best.
        pub not_greedy: Key<bool>,
        /// No solvable case costs less than the one before it.
        pub rising: Key<bool>,
    }

    /// Costs, with both ends included.
    pub(super) struct CostRange {
        pub min: Key<AtLeast<0>>,
        pub max: Key<AtLeast<0>>,
    }

    /// Presses, with both ends included.
    pub(super) struct UsesRange {
        pub min: Key<AtLeast<0>>,
        pub max: Key<AtLeast<0>>,
    }

    /// Faces in turning order, with both ends included.
    pub(super) struct FaceRange {
        pub min: Key<Face>,
        pub max: Key<Face>,
    }
}

keywords! {
    /// forward: each press is paid for. both: presses may go backwards. any: any amount is one move.
    enum Turn { Forward, Both, Any }

    /// wrap: the last position is followed by the first. block: no press may push a clock past an
    /// end. clamp: such a clock stays at that end.
    enum Overflow { Wrap, Block, Clamp }

    enum Neighbours { Plus, Diagonal, King, Knight, RowColumn, None }

    enum Solvability { Solvable, Unsolvable }
}

pub(super) type Cost = OrFormula<AtLeast<1>>;
pub(super) type Cap = OrFormula<AtLeast<0>>;
pub(super) type Steps = OneOrList<OrFormula<i64>>;
pub(super) type AnyValue = serde_json::Value;
pub(super) type ClockList = Vec<ClockId>;
pub(super) type State = OneOrList<OneOrList<Face>>;
pub(super) type Condition = OneOrList<Pattern>;
pub(super) type Drawing = OneOrList<String>;

choices! {
    #[cfg_attr(test, schemars(inline))]
    enum OneOrList<T> {
        Kind::Integer | Kind::Text | Kind::Bare | Kind::Table => One(Field<T>),
        Kind::List | Kind::Lists => List(Field<Vec<T>>),
    }

    enum Clocks {
        Kind::List | Kind::Lists => Names(Field<Vec<String>>),
        _ => Count(AtLeast<1>),
    }

    enum ClockId {
        Kind::Integer => Number(i64),
        Kind::Text => Name(String),
    } else "a clock's number or name"

    enum Modulus {
        _ => Positions(i64),
    }

    enum Label {
        Kind::Integer => Number(i64),
        Kind::Text => Text(String),
    } else "an integer, or text in quotes"

    enum Faces {
        Kind::List => Shared(Field<Vec<Label>>),
        Kind::Lists => PerClock(Field<Vec<Vec<Label>>>),
    } else "a list of faces, such as [12, 3, 6, 9]"

    enum Face {
        Kind::Integer => Integer(Field<i64>),
        Kind::Text => Text(Field<String>),
        Kind::Bare => Bare(Field<f64>),
    } else "a face"

    enum Pattern {
        Kind::Table => Table(Field<Entries<Allowed>>),
        _ => State(Field<State>),
    }

    /// What a clock must show: a face, a list of faces, or a range.
    enum Allowed {
        Kind::List | Kind::Lists => List(Field<Vec<Face>>),
        Kind::Table => Range(FaceRange),
        _ => One(Field<Face>),
    }

    enum Switches {
        Kind::Table => Named(Field<Entries<ClockList>>),
        _ => Numbered(Field<Vec<ClockList>>),
    }

    enum Cycles {
        Kind::List => One(Field<ClockList>),
        Kind::Lists => Several(Field<Vec<ClockList>>),
    } else "a list of clocks, such as [0, 1, 2], or a list of such lists"

    enum Uses {
        Kind::Integer => Exactly(AtLeast<0>),
        Kind::Table => Range(UsesRange),
    } else "a number of presses, or a range such as { min = 1, max = 3 }"

    enum Expect {
        Kind::Integer => Cost(Field<AtLeast<0>>),
        Kind::Table => Range(CostRange),
        _ => Keyword(Field<Solvability>),
    }
}

impl<T> Field<OneOrList<T>> {
    /// The lone value, or else each item.
    pub fn each(self, reader: &Reader) -> impl Iterator<Item = Field<T>> + Clone {
        let is_list = reader.kind(self).is_list();
        let items = is_list.then(|| reader.items(Field::new(self.spot)));
        items.into_iter().flatten().chain((!is_list).then_some(Field::new(self.spot)))
    }
}

impl Label {
    pub fn into_text(self) -> String {
        match self {
            Label::Number(number) => number.to_string(),
            Label::Text(text) => text,
        }
    }
}
