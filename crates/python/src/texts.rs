//! Takes texts or phrases from whatever holds them in Python.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};

/// The strings of a list, a column or any other iterable.
///
/// One string and a whole table are refused, since they would give their letters and their columns' names.
pub(crate) fn strings_of(items: &Bound<PyAny>) -> PyResult<Vec<PyBackedStr>> {
    if items.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err(
            "expected a list of strings, not one string",
        ));
    }
    if items.is_instance_of::<PyDict>() || items.hasattr("columns")? {
        return Err(PyTypeError::new_err(
            "expected a list of strings, such as one column of this table",
        ));
    }
    // PyArrow's arrays give scalars of their own, unless they are asked for a list.
    let items = if items.hasattr("to_pylist")? {
        items.call_method0("to_pylist")?
    } else {
        items.clone()
    };
    let string = |(place, item): (usize, PyResult<Bound<PyAny>>)| match item? {
        item if item.is_instance_of::<PyString>() => item.extract(),
        item => Err(PyTypeError::new_err(format!(
            "item {place} is {item:?}, and no string; fill in missing texts with \"\""
        ))),
    };
    items.try_iter()?.enumerate().map(string).collect()
}
