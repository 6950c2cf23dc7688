#include "workflow/calibrate/journal.h"

#include "io/json.h"

namespace candlefit {

std::string round_line(const Round& round) {
  Json recoveries = Json::array();
  for (const Recovery& r : round.recoveries)
    recoveries.push_back(Json::array({r.name, r.truth, r.mean, r.sd, r.share_below, r.rank}));
  return json_text({{"size", round.size},
                    {"round", round.number},
                    {"failure", round.failure},
                    {"recoveries", recoveries}},
                   -1);
}

std::optional<Round> parse_round(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    Round round{json.at("size"), json.at("round"), json.at("failure"), {}};
    for (const Json& r : json.at("recoveries"))
      round.recoveries.push_back({r.at(0), r.at(1), r.at(2), r.at(3), r.at(4), r.at(5)});
    return round;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Journal::Journal(const std::filesystem::path& path) {
  std::ifstream old(path);
  for (std::string line; std::getline(old, line);) {
    // A kill may have cut a line short, and its round will run again.
    if (const auto round = parse_round(line))
      earlier_.insert({{round->size, round->number}, *round});
  }
  file_.exceptions(std::ios::failbit | std::ios::badbit);
  file_.open(path, std::ios::app);
  file_ << "\n";  // ends any such line
}

const Round* Journal::find(Index size, int number) const {
  const auto entry = earlier_.find({size, number});
  return entry == earlier_.end() ? nullptr : &entry->second;
}

void Journal::add(const Round& round) {
  const std::scoped_lock lock(mutex_);
  file_ << round_line(round) << std::flush;
}

}  // namespace candlefit
