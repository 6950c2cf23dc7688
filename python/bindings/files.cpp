#include "bindings.h"
#include "io/csv_writer.h"
#include "io/output_folder.h"

namespace candlefit {
namespace {

// Python cannot say when an object dies, so the folder is let go at the end of a `with` block.
struct HeldFolder {
  std::optional<OutputFolder> folder;

  HeldFolder(const std::filesystem::path& path, const std::string& command,
             const std::vector<std::string>& names)
      : folder(std::in_place, path, command, names) {}
};

using Columns =
    std::vector<std::pair<std::string, std::variant<DataTable::Texts, DataTable::Numbers>>>;

py::bytes csv_of(const Columns& columns) {
  DataTable table;
  for (const auto& [name, cells] : columns) table.columns.push_back({name, cells});
  return to_csv(table);
}

}  // namespace

void bind_files(py::module_& module) {
  py::class_<HeldFolder>(module, "OutputFolder")
      .def(py::init<std::filesystem::path, std::string, std::vector<std::string>>())
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](HeldFolder& self, const py::args&) { self.folder.reset(); })
      .def("staged", [](const HeldFolder& self,
                        const std::string& name) { return self.folder.value().staged(name); })
      .def("publish", [](HeldFolder& self) { self.folder.value().publish(); });
  module.def("csv_of", csv_of);
}

}  // namespace candlefit
