#include "bindings.h"
#include "workflow/analysis.h"
#include "workflow/evaluator.h"

namespace candlefit {
namespace {

template <Evaluator::Result (Evaluator::*kMethod)(const Vector&)>
std::pair<double, Vector> as_pair(Evaluator& evaluator, const Vector& point) {
  Evaluator::Result result = (evaluator.*kMethod)(point);
  return {result.value, std::move(result.gradient)};
}

std::unique_ptr<Evaluator> read_evaluator(const Source& source) {
  const py::gil_scoped_release unlocked;
  return std::make_unique<Evaluator>(make_posterior(Analysis::read(source)));
}

}  // namespace

// Evaluations keep the GIL: they take microseconds, and it guards the evaluator's scratch memory.
void bind_model(py::module_& module) {
  py::class_<Evaluator>(module, "Evaluator")
      .def(py::init(&read_evaluator))
      .def("names", &Evaluator::names)
      .def("bounds", &Evaluator::bounds)
      .def("log_likelihood", as_pair<&Evaluator::log_likelihood>)
      .def("log_prior", as_pair<&Evaluator::log_prior>)
      .def("log_density", as_pair<&Evaluator::log_density>)
      .def("pointwise", &Evaluator::pointwise)
      .def("values_at", &Evaluator::values_at)
      .def("position_of", &Evaluator::position_of)
      .def("approximate_draws", &Evaluator::approximate_draws);
}

}  // namespace candlefit
