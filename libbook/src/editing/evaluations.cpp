#include "editing/evaluations.hpp"

#include "storage/write_buffer.hpp"

namespace book {

std::size_t store_evaluations(Transaction& transaction,
                              std::span<const std::pair<Key, Evaluation>> evaluations,
                              const KeepEvaluationPredicate& keep_stored) {
    WriteBuffer<Table::evaluations> buffer(transaction);
    std::size_t stored_count = 0;
    for (const auto& [key, offered] : evaluations) {
        std::vector<Evaluation>& position_evaluations = buffer[key];
        const Evaluation* stored = find_move(position_evaluations, offered.move);
        if (stored != nullptr && keep_stored && keep_stored(*stored, offered)) continue;
        find_or_insert_move(position_evaluations, offered.move) = offered;
        ++stored_count;
    }
    buffer.flush();
    return stored_count;
}

}  // namespace book
