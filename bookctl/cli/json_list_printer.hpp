#pragma once

#include <string>
#include <utility>

#include "operations/json/json.hpp"

namespace bookctl {

/// Prints a JSON object with one array field as its elements arrive, so that memory does not grow with them.
/// The output equals that of `print_json`. Nothing is printed before the first element or `finish`.
class JsonListPrinter {
public:
    explicit JsonListPrinter(std::string list_name) : list_name_(std::move(list_name)) {}

    /// Sets the fields before the array. Call it before `print_element`.
    void set_leading_fields(Json fields) { leading_fields_ = std::move(fields); }
    void print_element(const Json& element);
    /// Ends the array and, after `trailing_fields`, the object.
    void finish(const Json& trailing_fields = Json::object());

private:
    void print_prefix();

    std::string list_name_;
    Json leading_fields_ = Json::object();
    bool has_elements_ = false;
};

}  // namespace bookctl
