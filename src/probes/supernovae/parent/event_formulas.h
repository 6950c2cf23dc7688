#pragma once

#include "probes/supernovae/site_formulas.h"

namespace candlefit::supernovae {

// Formulas for some of a survey's events. If hosts matter and the events have none, each gives
// two rows, one for either kind of host.
class EventFormulas {
 public:
  // `chosen` are indices of events.
  EventFormulas(int survey, const Sample& sample, std::vector<Index> chosen, Recording& recording);
  EventFormulas(const EventFormulas&) = delete;
  EventFormulas& operator=(const EventFormulas&) = delete;

  [[nodiscard]] Index rows() const { return copies_ * std::ssize(chosen_); }
  [[nodiscard]] Index copies() const { return copies_; }
  [[nodiscard]] const Event& event(Index row) const {
    return events_.events[chosen_[row / copies_]];
  }
  [[nodiscard]] Site site(Index row) const;

  // The model's density over the generating one, and over the number of all the survey's events.
  [[nodiscard]] Formula weight(const Cohort& cohort) const;

 private:
  const SurveyEvents& events_;
  const Parent& parent_;
  Supernova typical_;
  std::vector<Index> chosen_;
  Index copies_;
  SiteFormulas sites_;
};

// For each of these events, the chance that the survey's fitted curve would find it.
Vector curve_chances(int survey, const Sample& sample, const Model& model,
                     std::span<const Event> events);

}  // namespace candlefit::supernovae
