//! Python's values as JSON, which the library reads by the rules of a puzzle file.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde_json::json;

use crate::errors::bad_input;

/// Deeper than any puzzle, and what ends a list that holds itself.
const MAX_DEPTH: usize = 16;

/// NumPy's arrays and scalars, and their like, as Python's own values.
pub fn unwrapped<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let is_own = value.is_instance_of::<PyInt>() || value.is_instance_of::<PyString>() || is_list(value);
    if !is_own && let Some(convert) = value.getattr_opt(intern!(value.py(), "tolist"))? {
        return convert.call0();
    }
    Ok(value.clone())
}

pub fn is_list(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>()
}

/// A state, a target or a list of numbers. `name` says what it is, in an error.
#[pyfunction]
pub fn to_json(value: &Bound<PyAny>, name: &str) -> PyResult<String> {
    Writer::json(value, name, Booleans::Numbers)
}

/// The value of a file's top-level `key`.
#[pyfunction]
pub fn key_to_json(key: &str, value: &Bound<PyAny>) -> PyResult<String> {
    Writer::json(value, &format!("`{key}`"), Booleans::ByKey.under(key))
}

/// What `False` and `True` stand for. Where clocks are listed they are kept, and so refused: as numbers, a mask
/// would be taken for clocks 0 and 1.
#[derive(Clone, Copy, PartialEq)]
enum Booleans {
    /// Faces or steps, 0 and 1.
    Numbers,
    /// The same, but only inside a list or a dict. A bare one is no pattern.
    NumbersInside,
    /// Themselves, until a key says otherwise.
    ByKey,
    /// Themselves, since the keys here are the user's names.
    Kept,
}

impl Booleans {
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::ByKey, "start" | "target" | "faces" | "matrix" | "seen" | "set" | "step") => Self::Numbers,
            (Self::ByKey, "avoid" | "if" | "targets") => Self::NumbersInside,
            (Self::ByKey, "captions" | "let" | "switches") => Self::Kept,
            _ => self.inside(),
        }
    }

    fn inside(self) -> Self {
        if self == Self::NumbersInside { Self::Numbers } else { self }
    }
}

struct Writer<'a> {
    name: &'a str,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn json(value: &Bound<PyAny>, name: &str, booleans: Booleans) -> PyResult<String> {
        let mut writer = Writer { name, text: String::new(), depth: 0 };
        writer.write(value, booleans)?;
        Ok(writer.text)
    }

    fn write(&mut self, value: &Bound<PyAny>, booleans: Booleans) -> PyResult<()> {
        let value = &unwrapped(value)?;
        if value.is_instance_of::<PyBool>() && booleans != Booleans::Numbers {
            self.text += &value.is_truthy()?.to_string();
        } else if value.is_none() {
            self.text += "null";
        } else if value.is_instance_of::<PyInt>() {
            let number: i64 = value.extract().map_err(|_| self.refusal("a number that doesn't fit 64 bits"))?;
            self.text += &number.to_string();
        } else if let Ok(number) = value.cast::<PyFloat>() {
            // JSON would make null of it, and so leave a clock free.
            if !number.value().is_finite() {
                return Err(self.refusal(&format!("the number {number}")));
            }
            self.text += &json!(number.value()).to_string();
        } else if let Ok(text) = value.cast::<PyString>() {
            self.text += &json!(text.to_str()?).to_string();
        } else if self.depth == MAX_DEPTH {
            return Err(self.refusal("lists or dicts that are nested so deeply"));
        } else if !is_list(value)
            && let Ok(table) = value.cast::<PyMapping>()
        {
            self.write_table(table, booleans)?;
        } else {
            self.write_list(value, booleans.inside())?;
        }
        Ok(())
    }

    fn write_table(&mut self, table: &Bound<PyMapping>, booleans: Booleans) -> PyResult<()> {
        self.write_between(['{', '}'], table.items()?.as_any(), |writer, entry| {
            let (key, value): (Bound<PyAny>, Bound<PyAny>) = entry.extract()?;
            let key = writer.key(&unwrapped(&key)?)?;
            writer.text += &format!("{}: ", json!(key));
            writer.write(&value, booleans.under(&key))
        })
    }

    /// By its value, since `str` spells a member of an enum in another way.
    fn key(&self, key: &Bound<PyAny>) -> PyResult<String> {
        if let Ok(text) = key.cast::<PyString>() {
            return Ok(text.to_str()?.into());
        }
        let number = key.extract::<i64>().map_err(|_| self.refusal(&format!("the key {key:?}; give text or a number")));
        Ok(number?.to_string())
    }

    fn write_list(&mut self, list: &Bound<PyAny>, booleans: Booleans) -> PyResult<()> {
        if !is_list(list) {
            let kind = list.get_type().name()?;
            if list.hasattr("isdisjoint")? && !list.hasattr("__reversed__")? {
                return Err(self.refusal(&format!("a {kind}, which has no order; give a list")));
            }
            if list.is_instance_of::<PyBytes>() || list.is_instance_of::<PyByteArray>() {
                return Err(self.refusal("bytes, which may be text or numbers; give a str or a list"));
            }
            if list.hasattr("columns")? {
                return Err(self.refusal(&format!("a {kind}; give its to_numpy()")));
            }
            if !list.hasattr("__iter__")? {
                return Err(self.refusal(&format!("a value of type {kind}; give text, numbers, lists or dicts")));
            }
        }
        self.write_between(['[', ']'], list, |writer, item| writer.write(item, booleans))
    }

    fn write_between(
        &mut self,
        [open, close]: [char; 2],
        items: &Bound<PyAny>,
        write_item: impl Fn(&mut Self, &Bound<PyAny>) -> PyResult<()>,
    ) -> PyResult<()> {
        self.depth += 1;
        self.text.push(open);
        for (index, item) in items.try_iter()?.enumerate() {
            if self.text.len() > clocksolve::PuzzleFile::MAX_BYTES {
                return Err(self.refusal("over 64 MiB"));
            }
            items.py().check_signals()?;
            self.text += if index > 0 { ", " } else { "" };
            write_item(self, &item?)?;
        }
        self.text.push(close);
        self.depth -= 1;
        Ok(())
    }

    fn refusal(&self, what: &str) -> PyErr {
        bad_input("bad-value", format!("{} can't take {what}", self.name))
    }
}
