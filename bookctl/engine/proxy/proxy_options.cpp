#include "engine/proxy/proxy_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/quote.hpp"
#include "selection/selection.hpp"
#include "storage/tables.hpp"

namespace bookctl {
namespace {

/// The combo value for the book's stored setting. `default` is accepted too, but cannot be declared, because
/// it is a UCI keyword.
constexpr std::string_view kAutomaticValue = "auto";
/// The value of BookTimeMargin that leaves `UciProxyOptions::time_margin` unset.
constexpr int kAutomaticMargin = -1;

template <class Enum>
std::string format_combo_option(std::optional<Enum> value, std::span<const std::string_view> names) {
    return fmt::format("type combo default {} var {} var {}", value ? to_string(*value) : kAutomaticValue,
                       kAutomaticValue, fmt::join(names, " var "));
}
std::string format_string_option(const std::string& value) {
    return fmt::format("type string default {}", value.empty() ? uci::kEmptyValue : value);
}
std::string format_spin_option(int value, int min_value, int max_value) {
    return fmt::format("type spin default {} min {} max {}", value, min_value, max_value);
}
std::string format_check_option(bool value) {
    return fmt::format("type check default {}", value);
}

bool is_unset(const std::string& value) {
    return value.empty() || value == uci::kEmptyValue;
}

bool parse_check_value(const std::string& value) {
    const std::string token = book::to_lower(value);
    if (token == "true" || token == "false") return token == "true";
    throw book::Error(book::ErrorCode::invalid_argument, book::quote(value) + " is not true or false");
}

std::string_view parse_combo_value(const std::string& value) {
    return book::to_lower(value) == kAutomaticValue ? std::string_view("default") : std::string_view(value);
}

int parse_spin_value(const std::string& value, int min_value, int max_value) {
    if (const std::optional<int> number = book::parse_number(value, min_value, max_value)) return *number;
    throw book::Error(
        book::ErrorCode::invalid_argument,
        fmt::format("{} is not a number from {} to {}", book::quote(value), min_value, max_value));
}

std::vector<ProxyOption> make_model_options(bool has_engine) {
    using Text = const std::string&;
    std::vector<ProxyOption> options = {
        {"ModelFile", [](const UciProxyOptions& o) { return format_string_option(o.model.path); },
         [](UciProxyOptions& o, Text value) {
             if (is_unset(value) && o.engine.command.empty())
                 throw book::Error(book::ErrorCode::invalid_argument,
                                   "a model is required, because there is no engine");
             o.model.path = is_unset(value) ? "" : value;
         }},
        {"ModelElo",
         [](const UciProxyOptions& o) {
             return format_spin_option(o.model.elo.value_or(0), 0, UciProxyOptions::kMaxElo);
         },
         [](UciProxyOptions& o, Text value) {
             const int elo = parse_spin_value(value, 0, UciProxyOptions::kMaxElo);
             o.model.elo = elo == 0 ? std::nullopt : std::optional(elo);
         }},
        {"ModelTemperature",
         [](const UciProxyOptions& o) {
             return format_string_option(fmt::format("{}", o.model.temperature));
         },
         [](UciProxyOptions& o, Text value) {
             o.model.temperature = ProxyModelOptions::parse_temperature(value);
         }},
    };
    if (has_engine) {
        options.emplace_back(
            "ModelPlies",
            [](const UciProxyOptions& o) {
                return format_spin_option(o.model.plies, 0, ProxyModelOptions::kMaxPlies);
            },
            [](UciProxyOptions& o, Text value) {
                o.model.plies = parse_spin_value(value, 0, ProxyModelOptions::kMaxPlies);
            });
    }
    return options;
}

}  // namespace

double ProxyModelOptions::parse_temperature(const std::string& text) {
    if (const std::optional<double> number = book::parse_number(text, 0.0, kMaxTemperature)) return *number;
    throw book::Error(book::ErrorCode::invalid_argument,
                      fmt::format("{} is not a number from 0 to {}", book::quote(text), kMaxTemperature));
}

std::vector<ProxyOption> make_proxy_options(const UciClient* engine, bool has_model) {
    using Text = const std::string&;
    std::vector<ProxyOption> options = {
        {"OwnBook", [](const UciProxyOptions& o) { return format_check_option(o.own_book); },
         [](UciProxyOptions& o, Text value) { o.own_book = parse_check_value(value); }},
        {"BookFile", [](const UciProxyOptions& o) { return format_string_option(o.book); },
         [](UciProxyOptions& o, Text value) { o.book = is_unset(value) ? "" : value; }},
        {"BookMode",
         [](const UciProxyOptions& o) { return format_combo_option(o.settings.mode, book::kModeNames); },
         [](UciProxyOptions& o, Text value) { o.settings.set("mode", parse_combo_value(value)); }},
        {"BookPolicy",
         [](const UciProxyOptions& o) { return format_combo_option(o.settings.policy, book::kPolicyNames); },
         [](UciProxyOptions& o, Text value) { o.settings.set("policy", parse_combo_value(value)); }},
        {"BookDepth",
         [](const UciProxyOptions& o) {
             return format_spin_option(o.settings.depth, 0, book::ImportedGame::kMaxPlies);
         },
         [](UciProxyOptions& o, Text value) { o.settings.set("depth", value); }},
        {"BookSeed",
         [](const UciProxyOptions& o) { return format_string_option(o.seed ? std::to_string(*o.seed) : ""); },
         [](UciProxyOptions& o, Text value) {
             o.seed = is_unset(value) ? std::nullopt : std::optional(book::parse_seed(value));
         }},
        {"BookLearning", [](const UciProxyOptions& o) { return format_check_option(o.learning); },
         [](UciProxyOptions& o, Text value) { o.learning = parse_check_value(value); }},
        {"BookElo",
         [](const UciProxyOptions& o) { return format_spin_option(o.elo, 0, UciProxyOptions::kMaxElo); },
         [](UciProxyOptions& o, Text value) {
             o.elo = parse_spin_value(value, 0, UciProxyOptions::kMaxElo);
         }},
        {"BookTimeBudget", [](const UciProxyOptions& o) { return format_check_option(o.time_budget); },
         [](UciProxyOptions& o, Text value) { o.time_budget = parse_check_value(value); }},
        {"BookTimeMargin",
         [](const UciProxyOptions& o) {
             return format_spin_option(o.time_margin.value_or(kAutomaticMargin), kAutomaticMargin,
                                       UciProxyOptions::kMaxTimeMargin);
         },
         [](UciProxyOptions& o, Text value) {
             const int margin = parse_spin_value(value, kAutomaticMargin, UciProxyOptions::kMaxTimeMargin);
             o.time_margin = margin == kAutomaticMargin ? std::nullopt : std::optional(margin);
         }},
    };
    if (has_model) options.append_range(make_model_options(engine != nullptr));
    for (ProxyOption& option : options) {
        while (engine != nullptr && engine->has_option(option.name)) option.name.insert(0, "bookctl ");
    }
    return options;
}

}  // namespace bookctl
