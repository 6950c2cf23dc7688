// The layout of a run folder.
#pragma once

namespace candlefit {

inline constexpr int kRunFormat = 1;

inline constexpr const char* kArvizName = "posterior.nc";
inline constexpr const char* kAnalysisName = "analysis.toml";
inline constexpr const char* kSummaryName = "summary.json";
inline constexpr const char* kPhraseCheckKey = "phrase_check";  // in the summary of a blinded run

// Their results describe one fit, so a new fit removes them.
inline constexpr const char* kCheckCommand = "check";
inline constexpr const char* kPriorCheckCommand = "prior-check";
inline constexpr const char* kReportCommand = "report";

}  // namespace candlefit
