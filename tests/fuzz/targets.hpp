#pragma once

// The fuzz targets. Each accepts arbitrary bytes, and aborts if an invariant is violated.

#include <string_view>

namespace fuzz {

void pgn(std::string_view input);
void fen(std::string_view input);
void san(std::string_view input);
void polyglot(std::string_view input);
void abk(std::string_view input);
void ctg(std::string_view input);
void page(std::string_view input);
void uci(std::string_view input);

}  // namespace fuzz
