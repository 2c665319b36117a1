#include "formats/import/game_spool.hpp"

#include <utility>

#include "storage/games/game_tables.hpp"

namespace formats {

void GameSpool::add_block(std::uint32_t block_number, std::string_view attributes, std::string_view texts) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [extents, bytes] :
         {std::pair(&attribute_extents_, attributes), {&text_extents_, texts}}) {
        if (block_number >= extents->size()) extents->resize(block_number + 1);
        (*extents)[block_number] = {file_size_, bytes.size()};
        file_.write_at(std::exchange(file_size_, file_size_ + bytes.size()), bytes);
    }
}

template <book::Table kTable>
void GameSpool::write_table(book::Transaction& transaction, std::span<const Extent> extents,
                            book::Key first_key) const {
    constexpr std::size_t kBatchBytes = 1 << 18;
    book::RecordBatch<kTable> batch;
    std::string bytes;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        bytes.resize(extents[i].size);
        file_.read_at(extents[i].offset, bytes);
        batch.add(first_key + i, book::EncodedBlock{bytes});
        if (batch.size_bytes() < kBatchBytes && i + 1 < extents.size()) continue;
        transaction.put(batch);
        batch.clear();
    }
}

book::GameId GameSpool::write(book::Transaction& transaction) {
    const std::uint64_t first_number = count_game_blocks(transaction.store());
    book::get_first_game_id(first_number + block_count_);  // Checks the range of the ids.
    write_table<book::Table::game_attributes>(transaction, attribute_extents_, first_number);
    write_table<book::Table::game_texts>(transaction, text_extents_, first_number);
    return book::get_first_game_id(first_number);
}

book::GameId GameBlockWriter::add(const book::GameRecord& game) {
    if (attributes_.size() == book::kGamesPerBlock) flush();
    if (attributes_.size() == 0) block_number_ = spool_->allocate_block_number();
    const book::GameId id =
        book::get_first_game_id(block_number_) + static_cast<book::GameId>(attributes_.size());
    attributes_.add(game);
    texts_.add(game.text);
    return id;
}

void GameBlockWriter::flush() {
    if (attributes_.size() > 0) spool_->add_block(block_number_, attributes_.finish(), texts_.finish());
}

}  // namespace formats
