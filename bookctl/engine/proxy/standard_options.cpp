#include "engine/proxy/standard_options.hpp"

#include <array>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "book/chess/words.hpp"
#include "engine/proxy/proxy_options.hpp"
#include "engine/uci/option_declaration.hpp"

namespace bookctl {
namespace {

/// Returns 0 for `none` and other invalid values.
int parse_elo(std::string_view text) noexcept {
    return book::parse_number(text, 0, UciProxyOptions::kMaxElo).value_or(0);
}

// A GUI sends only declared options.
constexpr std::array kBookDeclarations = {"option name UCI_AnalyseMode type check default false",
                                          "option name UCI_Opponent type string default <empty>"};
constexpr std::array kEngineDeclarations = {"option name Ponder type check default false",
                                            "option name UCI_Chess960 type check default false",
                                            "option name UCI_LimitStrength type check default false",
                                            "option name UCI_Elo type spin default 1500 min 500 max 3500"};

}  // namespace

StandardOptions::StandardOptions() : declarations_(kBookDeclarations.begin(), kBookDeclarations.end()) {
    for (const char* declaration : kEngineDeclarations) {
        declarations_.emplace_back(declaration);
        record_option(
            {uci::read_option(declaration, "type").name, std::string(uci::get_default_value(declaration))});
    }
}

StandardOptions::StandardOptions(const UciClient& engine) {
    for (const char* declaration : kBookDeclarations) {
        if (!engine.has_option(uci::read_option(declaration, "type").name))
            declarations_.emplace_back(declaration);
    }
    for (const char* name : {"UCI_Elo", "UCI_LimitStrength"}) {
        if (const std::string* declaration = uci::find_declaration(engine.handshake_lines(), name))
            record_option({name, std::string(uci::get_default_value(*declaration))});
    }
    for (const uci::Option& option : engine.startup_options()) record_option(option);
}

bool StandardOptions::is_declared(std::string_view name) const {
    return uci::find_declaration(declarations_, name) != nullptr;
}

void StandardOptions::record_option(const uci::Option& option) {
    const std::string name = book::to_lower(option.name);
    const std::string value = book::to_lower(option.value);
    if (name == "uci_chess960") chess960_ = value == "true";
    if (name == "uci_variant") named_variant_ = book::read_variant(value);
    if (name == "uci_analysemode") analysis_mode_ = value == "true";
    if (name == "uci_limitstrength") limits_strength_ = value == "true";
    if (name == "uci_elo") limited_elo_ = parse_elo(value);
    if (name == "uci_opponent") {
        std::string_view fields = value;  // The title, the Elo, `computer` or `human`, and the name.
        uci::consume_token(fields);
        opponent_elo_ = parse_elo(uci::consume_token(fields));
    }
}

int StandardOptions::compute_elo_gap(int own_elo) const noexcept {
    if (own_elo == 0) own_elo = get_limited_elo().value_or(0);
    return own_elo > 0 && opponent_elo_ > 0 ? opponent_elo_ - own_elo : 0;
}

}  // namespace bookctl
