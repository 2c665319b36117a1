#pragma once

// The proxy's settings, from the command line at startup and from `setoption` later.

#include <filesystem>

#include "book/settings.hpp"
#include "engine/uci/client.hpp"

namespace bookctl {

struct ProxyModelOptions {
    static constexpr int kMaxPlies = 1000;
    static constexpr double kMaxTemperature = 2;

    std::filesystem::path path{};  ///< Empty for none.
    std::optional<int> elo{};      ///< The strength to imitate.
    int plies = 4;                 ///< After the end of the book. Without an engine, there is no limit.
    double temperature = 0.5;      ///< 0 plays the likeliest move, and 1 the predicted distribution.

    /// Throws `book::Error` unless `text` is a number from 0 to `kMaxTemperature`.
    static double parse_temperature(const std::string& text);
};

struct UciProxyOptions {
    static constexpr int kMaxTimeMargin = 60'000;
    static constexpr int kMaxElo = 10'000;

    EngineSpec engine;  ///< If its command is empty, `model` is required.
    ProxyModelOptions model;
    std::optional<std::string> name;  ///< Replaces the engine's `id name`.
    std::filesystem::path book;       ///< Empty for none.
    std::vector<std::filesystem::path> lower_layer_paths;
    book::Settings settings;
    std::optional<std::uint64_t> seed;
    int elo = 0;           ///< The engine's; 0 if unknown.
    bool own_book = true;  ///< If false, the book is neither played nor changed.
    bool learning = true;
    bool time_budget = false;
    std::optional<int> time_margin;  ///< In milliseconds. By default it depends on the clock.
};

/// A UCI option that the proxy adds to those of the engine.
struct ProxyOption {
    std::string name;
    std::string (*format_declaration)(const UciProxyOptions&);  ///< Starts with the token `type`.
    /// Throws `book::Error` if `value` is invalid, leaving the options unchanged.
    void (*apply)(UciProxyOptions&, const std::string& value);
};

/// A name that `engine` also uses gets the prefix `bookctl `. `engine` is null if there is none.
std::vector<ProxyOption> make_proxy_options(const UciClient* engine, bool has_model);

}  // namespace bookctl
