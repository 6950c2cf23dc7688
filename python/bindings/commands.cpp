#include "bindings.h"
#include "cli/command_line.h"
#include "cli/console_progress.h"

namespace candlefit {
namespace {

void bind_options(py::module_& module) {
  py::class_<Source>(module, "Source")
      .def(py::init<std::string, std::optional<std::string>>())
      .def_readonly("name", &Source::name)
      .def_readonly("text", &Source::text);
  py::class_<Options>(module, "Options")
      .def(py::init<>())
      .def_readwrite("command", &Options::command)
      .def_readwrite("input", &Options::input)
      .def_readwrite("point", &Options::point)
      .def_readwrite("fit_with", &Options::fit_with)
      .def_readwrite("runs", &Options::runs)
      .def_readwrite("output", &Options::output)
      .def_readwrite("seed", &Options::seed)
      .def_readwrite("chains", &Options::chains)
      .def_readwrite("draws", &Options::draws)
      .def_readwrite("threads", &Options::threads)
      .def_readwrite("rounds", &Options::rounds)
      .def_readwrite("size", &Options::size)
      .def_readwrite("sizes", &Options::sizes)
      .def_readwrite("latents", &Options::latents)
      .def_readwrite("prior", &Options::prior)
      .def_readwrite("blind", &Options::blind)
      .def_readwrite("phrase", &Options::phrase)
      .def_readwrite("table", &Options::table)
      .def_readwrite("curve", &Options::curve)
      .def_readwrite("survey", &Options::survey)
      .def_readwrite("noise", &Options::noise)
      .def_readwrite("colour", &Options::colour)
      .def_readwrite("stretch", &Options::stretch)
      .def_readonly("report", &Options::report)
      .def_readonly("dask", &Options::dask)
      .def_readonly("like", &Options::like)
      .def_readonly("workers", &Options::workers)
      .def("fits_a_folder", &Options::fits_a_folder);
}

std::string run_round_alone(const Calibration& calibration, Index size, int number) {
  std::string line;
  with_threads(1, [&] { line = calibration.run_round(size, number); });
  return line;
}

}  // namespace

void bind_commands(py::module_& module) {
  bind_options(module);
  py::class_<ConsoleProgress>(module, "Progress")
      .def(py::init<ConsoleProgress::Sink, bool>())
      .def("begin", &ConsoleProgress::begin)
      .def("advance", &ConsoleProgress::advance)
      .def("cancel", &ConsoleProgress::cancel)
      .def("erase_live_line", &ConsoleProgress::erase_live_line);
  py::class_<Outcome>(module, "Outcome")
      .def_readonly("text", &Outcome::text)
      .def_readonly("trustworthy", &Outcome::trustworthy);
  py::class_<Calibration>(module, "Calibration")
      .def(py::init([](const Options& options) {
        return std::make_unique<Calibration>(calibration_request(options));
      }))
      .def("fingerprint", &Calibration::fingerprint)
      .def("run_round", run_round_alone, WithoutGil());
  module.def(
      "run_command",
      [](const Options& options, ConsoleProgress& progress, const Calibration::Farm& farm) {
        return run_command(options, progress, farm);
      },
      WithoutGil());
  module.def("parse_command_line", parse_command_line);
  module.def("run_and_print", run_and_print, WithoutGil());
}

}  // namespace candlefit
