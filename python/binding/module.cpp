// The extension module `libbook._core`. The package's Python modules define the public signatures.

#include "binding/registration.hpp"

NB_MODULE(_core, module) {
    module.attr("version") = BOOK_VERSION;
    binding::register_error_translator();
    binding::register_game(module);
    binding::register_book(module);
    binding::register_model(module);
    binding::register_operations(module);
}
