//! States, targets and moves, as Python has them.

use std::collections::HashMap;

use clocksolve::{Error, Move, Puzzle, State, Target};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyString};
use serde_json::value::RawValue;

use crate::errors::{bad_input, bug, exception_in};
use crate::values::{is_list, to_json, unwrapped};

/// Has the library `read` what [`to_json`] wrote.
fn read_json<T>(json: &str, name: &str, read: impl FnOnce(&RawValue) -> Result<T, Error>) -> PyResult<T> {
    let value = serde_json::from_str(json).map_err(|error| bug(&error.to_string()))?;
    read(value).map_err(|error| exception_in(error, name, json))
}

pub fn read_target(puzzle: &Puzzle, json: &str) -> PyResult<Target> {
    if let Ok(text) = serde_json::from_str::<String>(json) {
        return puzzle.parse_target(&text).map_err(|error| exception_in(error, "target", &text));
    }
    read_json(json, "target", |value| puzzle.target_from_json(value))
}

/// `name` says what the value is, in an error.
pub fn read_state(puzzle: &Puzzle, value: &Bound<PyAny>, name: &str) -> PyResult<State> {
    let value = &unwrapped(value)?;
    if let Ok(text) = value.cast::<PyString>() {
        let text = text.to_str()?;
        return puzzle.parse_state(text).map_err(|error| exception_in(error, name, text));
    }
    let json = to_json(value, name)?;
    if !json.starts_with('{') {
        return read_json(&json, name, |value| puzzle.state_from_json(value));
    }
    let pattern = read_json(&json, name, |value| puzzle.target_from_json(value))?;
    let positions: Option<Vec<u32>> = pattern.positions().and_then(|wanted| wanted.iter().copied().collect());
    positions.map(State::new).ok_or_else(|| bad_input("bad-state", format!("{name} must give each clock one face")))
}

pub fn read_states(puzzle: &Puzzle, values: &Bound<PyAny>) -> PyResult<Vec<State>> {
    let mut states = Vec::new();
    for (index, value) in values.try_iter()?.enumerate() {
        values.py().check_signals()?;
        let value = unwrapped(&value?)?;
        let mut quick = QuickReader { puzzle, positions: Vec::with_capacity(puzzle.clocks().len()) };
        if quick.read(&value).is_some() && quick.positions.len() == puzzle.clocks().len() {
            states.push(State::new(quick.positions));
            continue;
        }
        let name = format!("starts[{index}]");
        // One state that is given for a list of them would be read as many, each with all clocks alike.
        let single_face = || bad_input("bad-state", format!("{name} is a single face; give a list of whole states"));
        if puzzle.clocks().len() > 1 && (value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>()) {
            return Err(single_face());
        }
        let state = read_state(puzzle, &value, &name)?;
        if let Ok(text) = value.cast::<PyString>()
            && is_one_face_for_all(puzzle, text.to_str()?, &state)
        {
            return Err(single_face());
        }
        states.push(state);
    }
    Ok(states)
}

/// Whether `text`, which was read as `state`, is too short without that rule. In brackets it doesn't hold.
fn is_one_face_for_all(puzzle: &Puzzle, text: &str, state: &State) -> bool {
    let mut faces = puzzle.clocks().zip(state.positions()).map(|(clock, &position)| clock.face(position));
    let first = faces.next().unwrap_or_default();
    // This spares nearly every state a second reading.
    let are_alike = faces.all(|face| face == first || face.to_lowercase() == first.to_lowercase());
    are_alike && puzzle.parse_state(&format!("[{text}]")).is_err()
}

/// Reads the usual states many times faster than the library's general reader: faces in one line of text, in a
/// list, or in a list for each row. It gives up on all else, so it never decides what is an error.
struct QuickReader<'a> {
    puzzle: &'a Puzzle,
    positions: Vec<u32>,
}

impl QuickReader<'_> {
    fn read(&mut self, value: &Bound<PyAny>) -> Option<()> {
        if let Ok(text) = value.cast::<PyString>() {
            let faces = text.to_str().ok()?.trim_ascii_end().split(' ');
            return faces.filter(|face| !face.is_empty()).try_for_each(|face| self.push(face));
        }
        if !is_list(value) {
            return None;
        }
        let has_rows = is_list(&value.get_item(0).ok()?);
        for (index, item) in value.try_iter().ok()?.enumerate() {
            if has_rows { self.read_row(&item.ok()?, index)? } else { self.read_face(&item.ok()?)? }
        }
        Some(())
    }

    fn read_row(&mut self, faces: &Bound<PyAny>, row: usize) -> Option<()> {
        for face in is_list(faces).then(|| faces.try_iter().ok())?? {
            self.puzzle.clock(self.positions.len()).filter(|clock| clock.place().0 == row)?;
            self.read_face(&face.ok()?)?;
        }
        Some(())
    }

    fn read_face(&mut self, face: &Bound<PyAny>) -> Option<()> {
        if face.is_instance_of::<PyInt>() {
            return self.push(itoa::Buffer::new().format(face.extract::<i64>().ok()?));
        }
        self.push(face.cast::<PyString>().ok()?.to_str().ok()?)
    }

    fn push(&mut self, face: &str) -> Option<()> {
        self.positions.push(self.puzzle.clock(self.positions.len())?.position(face)?);
        Some(())
    }
}

/// Each item is some moves as the command takes them, or a switch's name, and how often to press each.
pub fn read_moves(puzzle: &Puzzle, items: &[(String, Option<i64>)], name: &str) -> PyResult<Vec<Move>> {
    let by_name: HashMap<_, usize> = puzzle.switches().map(|switch| switch.name()).zip(0..).collect();
    let mut moves = Vec::new();
    for (text, times) in items {
        if let Some(&switch) = by_name.get(text.as_str()) {
            moves.push(Move::new(switch, times.unwrap_or(1)));
            continue;
        }
        match (&puzzle.parse_moves(text).map_err(|error| exception_in(error, name, text))?[..], times) {
            (parsed, None) => moves.extend(parsed),
            (&[Move { switch, times: 1, .. }], &Some(times)) => moves.push(Move::new(switch, times)),
            _ => return Err(bad_input("unknown-switch", format!("no switch is called {text:?}"))),
        }
    }
    Ok(moves)
}
