// Fits an analysis with the installed library, and prints the mean of its first parameter.
#include <iostream>

#include "workflow/analysis.h"
#include "workflow/fit.h"

int main(int count, char** arguments) {
  try {
    const auto analysis = candlefit::Analysis::read({arguments[count - 1]});
    candlefit::Progress silent;
    const auto fit =
        candlefit::fit_posterior(candlefit::make_posterior(analysis), analysis.sampler, silent);
    std::cout << fit.quantities[0].name.full() << " " << fit.summaries[0].mean << "\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
