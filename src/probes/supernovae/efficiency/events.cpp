#include "probes/supernovae/efficiency/events.h"

#include <algorithm>
#include <future>
#include <set>

#include "base/text.h"
#include "io/table_reader.h"

namespace candlefit::supernovae {
namespace {

class EventReader {
 public:
  // In the order of columns().
  enum Column : std::uint8_t {
    survey,
    redshift,
    magnitude,
    stretch,
    colour,
    found,
    search_mask,
    cut_mask,
    log_density,
    high_mass,
    host_mass,
  };

  // Only the redshift is marked as needed, so that a dump of accepted events, which often lacks
  // the magnitude too, is refused for the reason that matters.
  static std::vector<ColumnSpec> columns() {
    return {{{"SURVEY", "IDSURVEY"}},
            {{"zHD", "SIM_ZCMB", "GENZ", "zCMB", "z", "REDSHIFT"}, true},
            {{"SIM_mB", "true_mB", "S2mb", "SALT2mB", "mB"}},
            {{"SIM_x1", "true_x1", "S2x1", "SALT2x1", "x1"}},
            {{"SIM_c", "true_c", "S2c", "SALT2c", "color", "colour", "c"}},
            {{"FOUND"}},
            {{"SIM_SEARCHEFF_MASK"}},
            {{"CUTMASK"}},
            {{"LOG_DENSITY"}},
            {{"P_HIGH_MASS"}},
            {{"LOGMASS_TRUE", "HOST_LOGMASS"}}};
  }

  explicit EventReader(const std::filesystem::path& file)
      : file_(file.string()), table_(file, columns()) {
    check_header();
  }

  void read_into(std::vector<SurveyEvents>& surveys, std::vector<std::string>& notes) {
    std::size_t rows = 0;
    std::size_t place = 0;
    while (table_.next()) {
      ++rows;
      check_header();  // joined files may each have their own
      const std::optional<Event> event = read_event();
      if (!event) continue;
      const std::string name = table_.has(survey) ? table_.text(survey) : std::string(kAnySurvey);
      if (place >= surveys.size() || surveys[place].name != name) {
        place = std::ranges::find(surveys, name, &SurveyEvents::name) - surveys.begin();
        if (place == surveys.size()) surveys.push_back({name, {}, true, true});
      }
      SurveyEvents& its = surveys[place];
      its.events.push_back(*event);
      its.has_density = its.has_density && table_.has(log_density);
      its.has_hosts = its.has_hosts && (table_.has(high_mass) || table_.has(host_mass));
    }
    if (rows == unmade_) throw InputError("{} has no events with a magnitude", file_);
    if (undetected_ == 0) refuse_accepted_only("every event in it was detected");
    add_notes(notes);
  }

 private:
  [[noreturn]] void refuse_accepted_only(std::string_view evidence) const {
    throw InputError(
        "{} seems to list accepted events only: {}. An efficiency is found over generated, so it "
        "needs the missed events too; in SNANA, write the dump with SIMGEN_DUMPALL and include "
        "SIM_SEARCHEFF_MASK",
        file_, evidence);
  }

  void check_header() const {
    if (!table_.has(found) && !table_.has(search_mask))
      refuse_accepted_only("it has no column FOUND or SIM_SEARCHEFF_MASK");
    if (!table_.has(magnitude) || !table_.has(stretch) || !table_.has(colour))
      table_.fail_header("the header needs mB, x1 and c, or SNANA's S2mb, S2x1 and S2c");
  }

  [[nodiscard]] bool read_flag() const {
    if (const double number = table_.number_if_any(found).value_or(-1); number == 0 || number == 1)
      return number == 1;
    const std::string text = table_.text(found);
    for (const std::string_view word : {"true", "t", "yes", "y", "false", "f", "no", "n"}) {
      if (equal_ignoring_case(text, word)) return word[0] == 't' || word[0] == 'y';
    }
    table_.fail(found, fmt::format("'{:.40}' is not 1 or 0, nor true or false", text));
  }

  bool read_found() {
    if (table_.has(found)) {
      const bool flag = read_flag();
      undetected_ += flag ? 0 : 1;
      return flag;
    }
    constexpr unsigned kPipeline = 1;
    constexpr unsigned kSpectrum = 2;
    constexpr unsigned kHostRedshift = 4;
    constexpr double kPassedAllCuts = 4095;
    const double number = table_.number(search_mask);
    if (number < 0 || number > 1e6 || number != std::floor(number))
      table_.fail(search_mask, fmt::format("{} is not a mask of bits", number));
    const auto mask = static_cast<unsigned>(number);
    const bool detected = (mask & kPipeline) != 0 && (mask & (kSpectrum | kHostRedshift)) != 0;
    const bool confirmed = detected && (mask & kSpectrum) != 0;
    undetected_ += detected ? 0 : 1;
    unconfirmed_ += detected && !confirmed ? 1 : 0;
    return confirmed && (!table_.has(cut_mask) || table_.number(cut_mask) == kPassedAllCuts);
  }

  double read_host() {
    if (const auto probability = table_.known_number(high_mass)) {
      if (*probability < 0 || *probability > 1)
        table_.fail(high_mass, fmt::format("{} is not a probability", *probability));
      return *probability;
    }
    const std::optional<double> mass = table_.known_number(host_mass);
    if (!mass || *mass <= 0 || *mass == 10) return 0.5;
    return *mass > 10 ? 1 : 0;
  }

  // Nothing for an event that SNANA gave up on before it had a magnitude.
  std::optional<Event> read_event() {
    Event event;
    for (int k = 0; k < 3; ++k) event.truth[k] = table_.number(magnitude + k);
    if (is_missing_marker(event.truth[0]) || event.truth[0] == 99) {
      ++unmade_;
      return std::nullopt;
    }
    if (event.truth[0] < 0 || event.truth[0] > 50)
      table_.fail(magnitude, fmt::format("{} is not an apparent magnitude", event.truth[0]));
    for (const int k : {1, 2}) {
      if (std::abs(event.truth[k]) > 50 || is_missing_marker(event.truth[k]))
        table_.fail(magnitude + k, fmt::format("{} is no supernova's value", event.truth[k]));
    }
    event.redshift = table_.number(redshift);
    if (event.redshift <= 0 || event.redshift > 10)
      table_.fail(redshift, fmt::format("{} is no supernova's redshift", event.redshift));
    event.found = read_found();
    event.high_mass = read_host();
    if (table_.has(log_density)) event.log_density = table_.number(log_density);
    return event;
  }

  void add_notes(std::vector<std::string>& notes) const {
    if (unmade_ > 0)
      notes.push_back(fmt::format("{}: left out {} events without a magnitude", file_, unmade_));
    if (unconfirmed_ > 0) {
      notes.push_back(
          fmt::format("{}: {} events with a host redshift but no spectrum count as missed; a "
                      "column FOUND can say otherwise",
                      file_, unconfirmed_));
    }
    table_.note_commented_rows(notes);
  }

  std::string file_;
  TableReader table_;
  std::size_t unmade_ = 0, undetected_ = 0, unconfirmed_ = 0;
};

}  // namespace

std::vector<SurveyEvents> read_events(const std::vector<DataPath>& files, Provenance* provenance) {
  std::vector<SurveyEvents> surveys;
  std::vector<std::string> unheard;
  std::set<std::filesystem::path> seen;
  for (const DataPath& path : files) {
    EventReader reader(path.file);
    if (!seen.insert(std::filesystem::canonical(path.file)).second)
      throw InputError("{} is named twice, so its events would count twice", path.file.string());
    auto record = std::async(std::launch::async, fingerprint, path.file);
    reader.read_into(surveys, provenance != nullptr ? provenance->notes : unheard);
    if (provenance != nullptr) provenance->inputs.push_back(record.get());
  }
  std::vector<std::string> names;
  names.reserve(surveys.size());
  for (const SurveyEvents& survey : surveys) names.push_back(survey.name);
  refuse_case_variants(names, "the surveys of the events");
  return surveys;
}

DataTable event_table(const std::vector<SurveyEvents>& surveys) {
  DataTable::Texts names;
  std::vector<const Event*> events;
  for (const SurveyEvents& survey : surveys) {
    names.insert(names.end(), survey.events.size(), survey.name);
    for (const Event& event : survey.events) events.push_back(&event);
  }
  DataTable table;
  table.columns.push_back({"SURVEY", std::move(names)});
  table.add("zHD", events, [](const Event* event) { return event->redshift; });
  table.add("mB", events, [](const Event* event) { return event->truth[0]; });
  table.add("x1", events, [](const Event* event) { return event->truth[1]; });
  table.add("c", events, [](const Event* event) { return event->truth[2]; });
  table.add("FOUND", events, [](const Event* event) { return event->found ? 1.0 : 0.0; });
  if (std::ranges::all_of(surveys, &SurveyEvents::has_density))
    table.add("LOG_DENSITY", events, [](const Event* event) { return event->log_density; });
  if (std::ranges::any_of(surveys, &SurveyEvents::has_hosts))
    table.add("P_HIGH_MASS", events, [](const Event* event) { return event->high_mass; });
  return table;
}

}  // namespace candlefit::supernovae
