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

/// `name` says what the value is, in an error. `is_state` holds for a target too.
#[pyfunction]
pub fn to_json(value: &Bound<PyAny>, name: &str, is_state: bool) -> PyResult<String> {
    let mut writer = Writer { name, is_state, text: String::new(), depth: 0 };
    writer.write(value, false)?;
    Ok(writer.text)
}

struct Writer<'a> {
    name: &'a str,
    is_state: bool,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn write(&mut self, value: &Bound<PyAny>, is_in_list: bool) -> PyResult<()> {
        let value = &unwrapped(value)?;
        // In a state or a list, booleans are lamps or wires. Elsewhere they are the value of a key such as `wrap`.
        if value.is_instance_of::<PyBool>() && !is_in_list && !self.is_state {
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
            self.write_table(table)?;
        } else {
            self.write_list(value)?;
        }
        Ok(())
    }

    fn write_table(&mut self, table: &Bound<PyMapping>) -> PyResult<()> {
        self.write_between(['{', '}'], table.items()?.as_any(), |writer, entry| {
            let (key, value): (Bound<PyAny>, Bound<PyAny>) = entry.extract()?;
            writer.text += &format!("{}: ", json!(key.str()?.to_str()?));
            writer.write(&value, false)
        })
    }

    fn write_list(&mut self, list: &Bound<PyAny>) -> PyResult<()> {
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
        self.write_between(['[', ']'], list, |writer, item| writer.write(item, true))
    }

    fn write_between(
        &mut self,
        [open, close]: [char; 2],
        items: &Bound<PyAny>,
        write_item: fn(&mut Self, &Bound<PyAny>) -> PyResult<()>,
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
