#pragma once

#include "cli/command.hpp"
#include "operations/open_model.hpp"

namespace bookctl {

/// Declares `--model`, with the text `help`, and `--model-elo`.
void declare_model(OptionRegistry& registry, ModelOptions& options, const std::string& help);

}  // namespace bookctl
