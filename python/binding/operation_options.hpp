#pragma once

// Converts the arguments of the functions in libbook/operations.py and libbook/model.py to the options of the
// operations.

#include "binding/keyword_arguments.hpp"
#include "operations/add_annotations.hpp"
#include "operations/edit_moves.hpp"
#include "operations/export_book.hpp"
#include "operations/import_games.hpp"
#include "operations/list_games.hpp"
#include "operations/open_book.hpp"
#include "operations/train_model.hpp"

namespace binding {

bookctl::ImportGamesOptions read_import_options(const KeywordArguments& arguments);
bookctl::AddAnnotationsOptions read_add_options(const KeywordArguments& arguments);
bookctl::EditMovesOptions read_edit_options(const KeywordArguments& arguments);
bookctl::BookPaths read_book_paths(const KeywordArguments& arguments);
bookctl::ExportBookOptions read_export_options(const KeywordArguments& arguments);
bookctl::ListGamesOptions read_list_options(const KeywordArguments& arguments);
bookctl::TrainModelOptions read_train_options(const KeywordArguments& arguments);

}  // namespace binding
