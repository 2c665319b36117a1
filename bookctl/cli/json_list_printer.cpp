#include "cli/json_list_printer.hpp"

#include <fmt/format.h>

#include <string_view>

namespace bookctl {

void JsonListPrinter::print_prefix() {
    leading_fields_[list_name_] = Json::array();
    const std::string text = to_text(leading_fields_);
    fmt::print("{}", text.substr(0, text.size() - std::string_view("]}").size()));
}

void JsonListPrinter::print_element(const Json& element) {
    std::exchange(has_elements_, true) ? fmt::print(",") : print_prefix();
    fmt::print("{}", to_text(element));
}

void JsonListPrinter::finish(const Json& trailing_fields) {
    if (!has_elements_) print_prefix();
    fmt::print("]{}{}\n", trailing_fields.empty() ? "" : ",", to_text(trailing_fields).substr(1));
}

}  // namespace bookctl
