#pragma once

#include <pybind11/eigen.h>
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace candlefit {

namespace py = pybind11;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

void bind_commands(py::module_& module);
void bind_files(py::module_& module);
void bind_model(py::module_& module);

}  // namespace candlefit
