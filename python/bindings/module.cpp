#include <pybind11/pybind11.h>

#include "base/input_error.h"
#include "base/version.h"
#include "bindings.h"

namespace py = pybind11;

PYBIND11_MODULE(_core, module) {
  module.doc() = "The C++ library. Use the package around it.";
  module.attr("version") = candlefit::kVersion;
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const candlefit::InputError& error) {
      // A message may quote bytes from a file that is not UTF-8.
      const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
      PyErr_SetObject(py::module_::import("candlefit.errors").attr("InputError").ptr(),
                      message.ptr());
    }
  });
  candlefit::bind_commands(module);
  candlefit::bind_files(module);
  candlefit::bind_model(module);
}
