#pragma once

#include "model/probe.h"
#include "probes/cepheids/relation.h"

namespace candlefit::cepheids {

struct NamedLine {
  std::string host;
  Line line;
};

// Credible bands of the absolute magnitude at [O/H] = 0, on a grid across these log periods.
DataTable relation_bands(const std::vector<NamedLine>& lines, const Relation& relation,
                         const Vector& log_periods, const DrawSource& draws);

}  // namespace candlefit::cepheids
