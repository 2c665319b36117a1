#pragma once

#include "engine/uci/client.hpp"

namespace bookctl {

/// Tracks the options of the UCI standard that concern the book as well as the engine.
class StandardOptions {
public:
    /// For a proxy without an engine, which declares all of these options itself.
    StandardOptions();
    /// Starts from the values that `engine` has after its startup options.
    explicit StandardOptions(const UciClient& engine);

    /// The `option` lines for the options that the proxy needs and the engine lacks.
    [[nodiscard]] const std::vector<std::string>& declarations() const noexcept { return declarations_; }
    /// Whether `declarations` has the option `name`, which the engine must therefore not receive.
    [[nodiscard]] bool is_declared(std::string_view name) const;

    /// Call for each `setoption`.
    void record_option(const uci::Option& option);

    /// Whether the GUI is playing standard chess or Chess960, as opposed to another variant or analysis.
    [[nodiscard]] bool is_supported_game() const noexcept { return named_variant_ && !analysis_mode_; }
    [[nodiscard]] book::Variant get_variant() const noexcept {
        return chess960_ ? book::Variant::chess960 : named_variant_.value_or(book::Variant::standard);
    }
    /// Returns `UCI_Elo` if `UCI_LimitStrength` is set.
    [[nodiscard]] std::optional<int> get_limited_elo() const noexcept {
        return limits_strength_ && limited_elo_ > 0 ? std::optional(limited_elo_) : std::nullopt;
    }
    /// Returns the opponent's Elo minus the engine's, or 0 if either is unknown. An `own_elo` of 0 stands for
    /// `UCI_Elo`, if `UCI_LimitStrength` is set.
    [[nodiscard]] int compute_elo_gap(int own_elo) const noexcept;

private:
    std::vector<std::string> declarations_;
    bool chess960_ = false;
    /// The value of `UCI_Variant`; unset if it is unsupported.
    std::optional<book::Variant> named_variant_ = book::Variant::standard;
    bool analysis_mode_ = false;
    bool limits_strength_ = false;
    int limited_elo_ = 0;
    int opponent_elo_ = 0;
};

}  // namespace bookctl
