#include "formats/table/writer.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "book/chess/notation.hpp"
#include "formats/export/annotation_index.hpp"
#include "formats/graph/bounded_pipeline.hpp"
#include "formats/graph/position_graph.hpp"
#include "selection/learning_rules.hpp"

namespace formats {
namespace {

/// Builds rows cell by cell, in either format.
class RowWriter {
public:
    RowWriter(TableFormat format, std::string& out) : is_csv_(format == TableFormat::csv), out_(&out) {}

    template <class Number>
    void write_number(std::string_view name, Number value) {
        begin_cell(name);
        std::array<char, 32> digits{};
        row_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
    }

    void write_null(std::string_view name) {
        begin_cell(name);
        if (!is_csv_) row_ += "null";
    }

    /// Precondition: `text` needs no escaping.
    void write_unescaped(std::string_view name, std::string_view text) {
        begin_cell(name);
        is_csv_ ? row_ += text : ((row_ += '"') += text) += '"';
    }

    void write_text(std::string_view name, const std::string& text) {
        if (text.empty()) return write_unescaped(name, text);
        begin_cell(name);
        if (!is_csv_) {
            row_ += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
            return;
        }
        // The apostrophe prevents a spreadsheet from evaluating the cell as a formula.
        const std::size_t first = text.find_first_not_of(" \t\r\n");
        row_ += first != 0 || std::string_view("=+-@").contains(text[0]) ? "\"'" : "\"";
        for (const char c : text) row_.append(c == '"' ? 2 : 1, c);
        row_ += '"';
    }

    /// Calls `write_cells()`, and returns its text instead of adding it to the row.
    template <class WriteCells>
    std::string capture_cells(WriteCells write_cells) {
        const std::size_t offset = row_.size();
        write_cells();
        std::string cells = row_.substr(offset);
        row_.resize(offset);
        return cells;
    }
    /// Ends the cells of the row with a result of `capture_cells`.
    void write_captured_cells(std::string_view cells) { row_ += cells; }

    void end_row() {
        *out_ += row_ += is_csv_ ? "\r\n" : "}\n";
        has_header_ = true;
        row_.clear();
        cell_count_ = 0;
    }

    /// Returns the text before the first row. Without the byte order mark, Excel decodes UTF-8 as
    /// Windows-1252.
    [[nodiscard]] std::string format_header() const {
        return is_csv_ ? "\xEF\xBB\xBF" + header_ + "\r\n" : "";
    }

private:
    void begin_cell(std::string_view name) {
        if (!is_csv_) ((row_ += cell_count_ == 0 ? "{\"" : ",\"") += name) += "\":";
        if (is_csv_ && cell_count_ > 0) row_ += ',';
        if (is_csv_ && !has_header_) (header_ += cell_count_ > 0 ? "," : "") += name;
        ++cell_count_;
    }

    bool is_csv_;
    std::string* out_;
    std::string row_;
    std::string header_;
    std::size_t cell_count_ = 0;
    bool has_header_ = false;
};

struct ExportPosition {
    PositionTable::Slot slot;
    std::optional<book::Position> position;  ///< Nullopt if it is unreachable.
};

/// Yields the reachable positions in depth-first order, then the unreachable ones.
class ExportPositionIterator {
public:
    explicit ExportPositionIterator(const PositionGraph& graph)
        : graph_(&graph), iterator_(graph), slots_(graph.table()) {}

    bool next_batch(std::vector<ExportPosition>& positions) {
        positions.clear();
        while (positions.size() < kBatchSize) {
            const std::optional<DepthFirstIterator::VisitedNode> visited = iterator_.next();
            if (!visited) break;
            if (const NodeRecord record = iterator_.reader().get_record(visited->node);
                record.slot != PositionTable::kInvalidSlot)
                positions.push_back({{visited->position.key(), record.entries}, visited->position});
        }
        for (; positions.size() < kBatchSize && next_slot_ < graph_->table().size(); ++next_slot_) {
            if (!graph_->contains(next_slot_))
                positions.push_back({slots_.get_slot(next_slot_), std::nullopt});
        }
        return !positions.empty();
    }

private:
    static constexpr std::size_t kBatchSize = 1000;

    const PositionGraph* graph_;
    DepthFirstIterator iterator_;
    PositionTable::Reader slots_;
    PositionTable::SlotIndex next_slot_ = 0;
};

/// Formats the rows of positions.
class PositionFormatter {
public:
    /// All arguments must outlive this object.
    PositionFormatter(const AnnotationIndex& annotations, const book::ResolvedSettings& selection,
                      RowWriter& row)
        : annotations_(&annotations), selection_(&selection), row_(&row) {}

    /// Returns the number of rows. `position` is empty if it is unreachable.
    std::size_t write_rows(book::Key key, book::MoveEntryView stored,
                           const std::optional<book::Position>& position) {
        const std::string fen = position ? position->fen() : "";
        // The prefix prevents a spreadsheet from converting the key to a number.
        std::array<char, 18> hex_key{};
        fmt::format_to(hex_key.data(), FMT_COMPILE("0x{:016x}"), key);
        const auto write_move_cells = [&](book::Move move) {
            row_->write_unescaped("fen", fen);
            row_->write_unescaped("key", {hex_key.data(), hex_key.size()});
            row_->write_unescaped("san", position ? to_san(*position, move) : "");
            row_->write_unescaped("uci", position ? to_uci(*position, move) : to_coordinates(move));
        };
        // Most positions have one move from one game, whose other cells do not depend on the move.
        if (CellCache::is_cacheable(stored) && !annotations_->may_contain(key)) {
            const book::Move move = book::MoveEntryEncoding::get_only_move(stored);
            if (position && !position->is_legal(move)) return 0;
            write_move_cells(move);
            row_->write_captured_cells(cell_cache_.get_or_compute(stored, [&] {
                load_choices(key, stored, position);
                return row_->capture_cells([&] { write_value_cells(key, choices_.front()); });
            }));
            row_->end_row();
            return 1;
        }
        load_choices(key, stored, position);
        for (const book::Choice& choice : choices_) {
            write_move_cells(choice.move);
            write_value_cells(key, choice);
            row_->end_row();
        }
        return choices_.size();
    }

private:
    using CellCache = book::MoveEntryEncoding::SingleEntryCache<std::string>;

    void load_choices(book::Key key, book::MoveEntryView stored,
                      const std::optional<book::Position>& position) {
        stored.decode_into(entries_);
        book::to_choices(stored, choices_);
        if (position) book::remove_illegal_moves(choices_, *position);
        book::apply_learning(choices_, annotations_->get_learning(key));
        book::compute_probabilities(choices_, *selection_);
        opening_ = annotations_->get_opening_name(key);
    }

    void write_value_cells(book::Key key, const book::Choice& choice) {
        const book::Counts& games = book::find_move(entries_, choice.move)->counts;
        const std::optional<book::Evaluation> evaluation = annotations_->find_evaluation(key, choice.move);
        row_->write_number("rating", choice.rating.points());
        row_->write_number("base", choice.base.points());
        row_->write_unescaped("source", to_string(choice.source));
        row_->write_number("banned", choice.base.banned());
        row_->write_number("chance", std::round(choice.chance * 1e6) / 1e6);
        row_->write_number("games", games.games());
        row_->write_number("wins", games.wins());
        row_->write_number("draws", games.draws());
        row_->write_number("losses", games.losses());
        evaluation ? row_->write_number("score", evaluation->centipawns) : row_->write_null("score");
        row_->write_text("eco", opening_.eco);
        row_->write_text("opening", opening_.name);
        row_->write_text("comment", annotations_->get_comment(key, choice.move));
    }

    const AnnotationIndex* annotations_;
    const book::ResolvedSettings* selection_;
    RowWriter* row_;
    CellCache cell_cache_;
    std::vector<book::MoveEntry> entries_;
    std::vector<book::Choice> choices_;
    book::OpeningName opening_;
};

struct Batch {
    std::vector<ExportPosition> positions;
    std::string header;
    std::string rows;
    ExportCounts counts;
};

void format_rows(Batch& batch, const PositionTable& table, const AnnotationIndex& annotations,
                 const book::ResolvedSettings& selection, TableFormat format) {
    batch.rows.clear();
    batch.counts = {};
    RowWriter row(format, batch.rows);
    PositionFormatter formatter(annotations, selection, row);
    std::string entry_buffer;
    for (const auto& [slot, position] : batch.positions) {
        const std::size_t row_count =
            formatter.write_rows(slot.key, table.unpack(slot.entries, entry_buffer), position);
        ++batch.counts.position_count;
        batch.counts.move_count += row_count;
        batch.counts.unreachable_move_count += position ? 0 : row_count;
    }
    batch.header = row.format_header();
}

}  // namespace

ExportCounts write_table(book::LayeredBook& layered_book, const ExportOptions& options, TableFormat format,
                         ByteSink& out) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const PositionTable table(layered_book, options.memory);
    const PositionGraph graph(table, layered_book.get_roots(), PositionGraph::EdgeMode::spanning_tree);
    const AnnotationIndex annotations(layered_book);
    ExportPositionIterator source(graph);
    ExportCounts counts;
    run_bounded_pipeline<Batch>(
        table.plan(), [&](Batch& batch) { return source.next_batch(batch.positions); },
        [&](Batch& batch) { format_rows(batch, table, annotations, options.settings, format); },
        [&](const Batch& batch) {
            if (counts.move_count == 0 && batch.counts.move_count > 0) out.write(batch.header);
            out.write(batch.rows);
            counts.position_count += batch.counts.position_count;
            counts.move_count += batch.counts.move_count;
            counts.unreachable_move_count += batch.counts.unreachable_move_count;
        });
    return counts;
}

}  // namespace formats
