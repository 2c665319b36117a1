#include "engine/proxy/proxy_response.hpp"

#include <fmt/format.h>

#include "book/chess/notation.hpp"

namespace bookctl {

std::string format_candidates(const book::Position& position, std::span<const book::Choice> choices) {
    std::string text;
    for (const book::Choice& choice : choices) {
        if (choice.chance > 0)
            text += fmt::format("{} {} {:.0f}%", text.empty() ? ':' : ',', to_san(position, choice.move),
                                100 * choice.chance);
    }
    return text;
}

}  // namespace bookctl
