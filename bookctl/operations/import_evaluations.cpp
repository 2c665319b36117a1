#include "operations/import_evaluations.hpp"

#include <ranges>

#include "editing/evaluations.hpp"
#include "engine/analysis/evaluation_writer.hpp"
#include "formats/evaluations/evaluation_jsonl.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

ImportEvaluationsResult import_evaluations(const ImportEvaluationsOptions& options) {
    book::Store store = open_book(options.path, book::Store::Access::write);
    std::vector<std::pair<book::Key, book::Evaluation>> evaluations;
    for (const formats::Input& input : options.inputs)
        evaluations.append_range(formats::read_evaluations(input) | std::views::as_rvalue);

    book::Transaction transaction(store, book::Transaction::Kind::unlogged);
    const std::size_t stored_count = store_evaluations(
        transaction, evaluations, [](const book::Evaluation& stored, const book::Evaluation& offered) {
            return is_evaluation_reusable(stored, offered.engine, offered.nodes);
        });
    transaction.commit();
    return {.stored_count = stored_count, .skipped_count = evaluations.size() - stored_count};
}

}  // namespace bookctl
