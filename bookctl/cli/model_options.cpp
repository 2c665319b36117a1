#include "cli/model_options.hpp"

#include "cli/output.hpp"
#include "prediction/elo_range.hpp"

namespace bookctl {

void declare_model(OptionRegistry& registry, ModelOptions& options, const std::string& help) {
    options.on_warning = [](const std::string& warning) { print_warnings({warning}); };
    registry.add_text_option("--model", "MODEL", help, options.path);
    registry.add_number_option("--model-elo", options.elo, 1, prediction::EloRange::kMaxElo,
                               "The Elo that the model imitates (the median of its games)");
    registry.add_requirement("--model-elo", "--model");
}

}  // namespace bookctl
