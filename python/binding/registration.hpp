#pragma once

#include <nanobind/nanobind.h>

namespace binding {

/// Raises `book::Error` and `std::system_error` as the classes of `libbook.errors`.
void register_error_translator();
void register_game(nanobind::module_& module);
void register_book(nanobind::module_& module);
void register_model(nanobind::module_& module);
void register_operations(nanobind::module_& module);

}  // namespace binding
