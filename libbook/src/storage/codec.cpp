// The encoding of each record type. docs/file-format.md specifies it.
//
// A braced initializer list is evaluated from left to right, so each `read_record` mirrors its
// `write_record`.

#include <type_traits>

#include "book/error.hpp"
#include "storage/raw_access.hpp"

namespace book {
namespace {

using std::type_identity;

// An encoded rating has 16 bits: the value, the source, and a flag that another rating follows.
constexpr unsigned kRatingValueMask = 0x3ff;
constexpr unsigned kEncodedBan = kRatingValueMask;
constexpr unsigned kContinuationBit = 0x2000;
// In place of a source, this code marks a `RatingRule`, which precedes the ratings.
constexpr unsigned kRuleCode = 7;
constexpr unsigned kRuleRoleMask = 7;
constexpr unsigned kRuleInterestingBit = 8;

// The byte after the move of an annotation has the source, the repertoire and these flags.
constexpr unsigned kAnnotationSourceMask = 7;
constexpr unsigned kRepertoireShift = 3;
constexpr unsigned kSetsRatingBit = 0x20;
constexpr unsigned kHasListsBit = 0x40;

constexpr int kMaxCentipawns = 1'000'000;

constexpr std::array kMetadataFields = {
    &BookMetadata::position_count,       &BookMetadata::move_count,          &BookMetadata::game_count,
    &BookMetadata::last_learned_game_id, &BookMetadata::last_log_id,         &BookMetadata::moves_revision,
    &BookMetadata::learning_revision,    &BookMetadata::delta_position_count};

consteval bool has_unique_ids_and_names() {
    for (std::size_t i = 0; i < kTableCount; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (kTableInfos[i].id == kTableInfos[j].id || kTableInfos[i].name == kTableInfos[j].name)
                return false;
        }
    }
    return true;
}
static_assert(has_unique_ids_and_names());

Move read_move(ByteReader& in) {
    return Move::from_code(in.read_fixed<std::uint16_t>());
}

template <class Enum>
void write_enum(ByteWriter& out, Enum value) {
    out.write_fixed(static_cast<std::uint8_t>(value));
}

// Most counts are 0 or 1. One byte flags those above 0 and those above 1, and only the latter are written.
inline void write_counts(ByteWriter& out, const Counts& counts) {
    unsigned flags = 0;
    for (unsigned i = 0; i < 4; ++i) {
        const std::uint64_t count = counts[static_cast<Outcome>(i)];
        flags |= (count > 0 ? 1U : 0U) << i | (count > 1 ? 16U : 0U) << i;
    }
    out.write_fixed(static_cast<std::uint8_t>(flags));
    for (flags >>= 4; flags != 0; flags &= flags - 1)
        out.write_varint(counts[static_cast<Outcome>(std::countr_zero(flags))]);
}

inline Counts read_counts(ByteReader& in) {
    Counts counts;
    unsigned flags = in.read_fixed<std::uint8_t>();
    for (unsigned i = 0; i < 4; ++i) counts.add(static_cast<Outcome>(i), (flags & ~flags >> 4) >> i & 1);
    for (flags >>= 4; flags != 0; flags &= flags - 1)
        counts.add(static_cast<Outcome>(std::countr_zero(flags)), in.read_varint());
    return counts;
}

inline void write_rating(ByteWriter& out, Source source, Rating rating, bool has_next) {
    const unsigned value = rating.banned() ? kEncodedBan : static_cast<unsigned>(rating.hundredths());
    out.write_fixed(static_cast<std::uint16_t>(value | index(source) << MoveEntryEncoding::kSourceShift |
                                               (has_next ? kContinuationBit : 0)));
}

inline void write_ratings(ByteWriter& out, const RatingsBySource& ratings) {
    assert(!ratings.empty());
    if (ratings.has_rule()) [[unlikely]] {
        const RatingRule rule = ratings.get_rule();
        out.write_fixed(static_cast<std::uint16_t>(
            static_cast<unsigned>(rule.role) | (rule.is_interesting ? kRuleInterestingBit : 0) |
            kRuleCode << MoveEntryEncoding::kSourceShift | kContinuationBit));
    }
    for (unsigned mask = ratings.source_mask(); mask != 0;) {
        const auto source = static_cast<Source>(std::countr_zero(mask));
        mask &= mask - 1;
        // `RatingsBySource::set` restores the suspended rating when it reads the ban after it.
        if (const std::optional<Rating> suspended = ratings.get_suspended_rating(source))
            write_rating(out, source, *suspended, true);
        write_rating(out, source, ratings.get(source).value_or(Rating{}), mask != 0);
    }
}

RatingRule decode_rule(unsigned encoded) {
    const auto role = static_cast<RatingRule::Role>(encoded & kRuleRoleMask);
    const unsigned other_bits = encoded & ~(kRuleRoleMask | kRuleInterestingBit);
    if (other_bits != (kRuleCode << MoveEntryEncoding::kSourceShift | kContinuationBit) ||
        role > RatingRule::Role::decisive_disadvantage)
        throw_decode_error();
    return {role, (encoded & kRuleInterestingBit) != 0};
}

inline RatingsBySource read_ratings(ByteReader& in) {
    RatingsBySource ratings;
    RatingRule rule;
    for (unsigned encoded = kContinuationBit; (encoded & kContinuationBit) != 0;) {
        encoded = in.read_fixed<std::uint16_t>();
        const unsigned value = encoded & kRatingValueMask;
        const unsigned source = (encoded & ~kContinuationBit) >> MoveEntryEncoding::kSourceShift;
        if (source >= kSourceCount) [[unlikely]] {
            rule = decode_rule(encoded);
            continue;
        }
        if (value > Rating::kHighest && value != kEncodedBan) throw_decode_error();
        ratings.set(static_cast<Source>(source),
                    value == kEncodedBan ? Rating::ban() : Rating::from_hundredths(static_cast<int>(value)));
    }
    ratings.set_rule(rule);
    return ratings;
}

void write_record(ByteWriter& out, const MoveEntry& entry) {
    out.write_fixed(entry.move.code());
    write_ratings(out, entry.ratings);
    write_counts(out, entry.counts);
}

MoveEntry read_record(ByteReader& in, type_identity<MoveEntry> /*tag*/) {
    return {read_move(in), read_ratings(in), read_counts(in)};
}

void write_record(ByteWriter& out, const MoveLearningState& state) {
    out.write_fixed(state.move.code());
    out.write_signed_varint(state.rating_delta);
    write_enum(out, state.is_suspended);
    out.write_varint(state.reset_game_id);
    write_counts(out, state.results);
    out.write_signed_varint(state.statistics.weight);
    out.write_signed_varint(state.statistics.score_residual);
}

MoveLearningState read_record(ByteReader& in, type_identity<MoveLearningState> /*tag*/) {
    const MoveLearningState state{
        read_move(in),
        in.read_bounded_int(Rating::kHighest),
        in.read_enum(true),
        in.read_varint(),
        read_counts(in),
        {in.read_bounded_int(BayesStatistics::kMaxSum), in.read_bounded_int(BayesStatistics::kMaxSum)}};
    if (state.statistics.weight < 0) throw_decode_error();
    return state;
}

void write_record(ByteWriter& out, const Annotation& annotation) {
    const bool has_lists = !annotation.comment_offsets.empty() || !annotation.nags.empty() ||
                           !annotation.shapes.empty() || !annotation.chapters.empty();
    const std::size_t repertoire_code = annotation.repertoire ? 1 + index(*annotation.repertoire) : 0;
    out.write_fixed(annotation.move.code());
    out.write_fixed(static_cast<std::uint8_t>(index(annotation.source) | repertoire_code << kRepertoireShift |
                                              (annotation.sets_rating ? kSetsRatingBit : 0) |
                                              (has_lists ? kHasListsBit : 0)));
    out.write_string(annotation.text);
    if (!has_lists) return;
    out.write_varint(annotation.comment_offsets.size());
    for (const std::uint32_t offset : annotation.comment_offsets) out.write_varint(offset);
    out.write_varint(annotation.nags.size());
    for (const std::uint16_t nag : annotation.nags) out.write_varint(nag);
    out.write_varint(annotation.shapes.size());
    for (const BoardShape& shape : annotation.shapes) {
        write_enum(out, shape.from);
        write_enum(out, shape.to);
        write_enum(out, shape.color);
    }
    out.write_varint(annotation.chapters.size());
    for (const std::string& chapter : annotation.chapters) out.write_string(chapter);
}

Annotation read_record(ByteReader& in, type_identity<Annotation> /*tag*/) {
    constexpr Square kLastSquare = square_at(7, 7);
    Annotation annotation{.move = read_move(in)};
    const unsigned flags = in.read_fixed<std::uint8_t>();
    const unsigned repertoire_code = (flags & ~(kSetsRatingBit | kHasListsBit)) >> kRepertoireShift;
    if ((flags & kAnnotationSourceMask) >= kSourceCount || repertoire_code > 2) throw_decode_error();
    annotation.source = static_cast<Source>(flags & kAnnotationSourceMask);
    if (repertoire_code != 0) annotation.repertoire = static_cast<Color>(repertoire_code - 1);
    annotation.sets_rating = (flags & kSetsRatingBit) != 0;
    annotation.text = in.read_string();
    if ((flags & kHasListsBit) == 0) return annotation;
    for (std::uint64_t count = in.read_varint(), previous = 0; count > 0; --count) {
        const std::uint64_t offset = in.read_varint();
        if (offset <= previous || offset >= annotation.text.size()) throw_decode_error();
        annotation.comment_offsets.push_back(static_cast<std::uint32_t>(offset));
        previous = offset;
    }
    for (std::uint64_t count = in.read_varint(); count > 0; --count)
        annotation.nags.push_back(static_cast<std::uint16_t>(in.read_varint()));
    for (std::uint64_t count = in.read_varint(); count > 0; --count) {
        annotation.shapes.push_back(
            {in.read_enum(kLastSquare), in.read_enum(kLastSquare), in.read_enum('Z')});
        if (annotation.shapes.back().color < 'A') throw_decode_error();
    }
    for (std::uint64_t count = in.read_varint(); count > 0; --count)
        annotation.chapters.emplace_back(in.read_string());
    return annotation;
}

void write_record(ByteWriter& out, const Evaluation& evaluation) {
    out.write_fixed(evaluation.move.code());
    out.write_signed_varint(evaluation.centipawns);
    out.write_varint(evaluation.nodes);
    out.write_string(evaluation.engine);
    out.write_fixed(evaluation.best_move.code());
}

Evaluation read_record(ByteReader& in, type_identity<Evaluation> /*tag*/) {
    return {read_move(in), in.read_bounded_int(kMaxCentipawns), in.read_varint(),
            std::string(in.read_string()), read_move(in)};
}

void write_record(ByteWriter& out, const OpeningName& opening) {
    out.write_string(opening.eco);
    out.write_string(opening.name);
}

OpeningName read_record(ByteReader& in, type_identity<OpeningName> /*tag*/) {
    return {std::string(in.read_string()), std::string(in.read_string())};
}

void write_record(ByteWriter& out, const RootPosition& root) {
    out.write_string(root.fen);
}

RootPosition read_record(ByteReader& in, type_identity<RootPosition> /*tag*/) {
    return {std::string(in.read_string())};
}

// A signature is two 48-bit fields: the pairing with the end time above it, and the line.
constexpr unsigned kSignatureFieldBits = 48;

void write_signature(ByteWriter& out, const GameSignature& signature) {
    out.write_fixed(signature.pairing | std::uint64_t{signature.end_time} << GameSignature::kPairingBits |
                    signature.line << kSignatureFieldBits);
    out.write_fixed(static_cast<std::uint32_t>(signature.line >> (64 - kSignatureFieldBits)));
}

GameSignature read_signature(ByteReader& in) {
    const auto low_bits = in.read_fixed<std::uint64_t>();
    const std::uint64_t high_bits = in.read_fixed<std::uint32_t>();
    return {.pairing = low_bits % (std::uint64_t{1} << GameSignature::kPairingBits),
            .line = low_bits >> kSignatureFieldBits | high_bits << (64 - kSignatureFieldBits),
            .end_time = static_cast<std::uint8_t>(low_bits >> GameSignature::kPairingBits)};
}

/// The value ends before the first part that the game lacks.
void write_record(ByteWriter& out, const ImportedGame& game) {
    for (const std::uint16_t ply_limit : game.plies) out.write_varint(ply_limit);
    if (game.version_1_fingerprint == 0) return;
    out.write_fixed(game.version_1_fingerprint);
    if (game.signature.pairing == 0) return;
    write_signature(out, game.signature);
    if (!game.unfinished) return;
    write_enum(out, game.unfinished->result);
    out.write_varint(game.unfinished->ply_count);
    out.write_string(game.unfinished->fen);
    for (const Move move : game.unfinished->moves) out.write_fixed(move.code());
}

ImportedGame read_record(ByteReader& in, type_identity<ImportedGame> /*tag*/) {
    ImportedGame game;
    for (std::uint16_t& ply_limit : game.plies) ply_limit = static_cast<std::uint16_t>(in.read_varint());
    if (!in.at_end()) game.version_1_fingerprint = in.read_fixed<std::uint64_t>();
    if (!in.at_end()) game.signature = read_signature(in);
    if (in.at_end()) return game;
    UnfinishedGame unfinished{in.read_enum(Result::unknown), in.read_varint(), std::string(in.read_string())};
    while (!in.at_end()) unfinished.moves.push_back(read_move(in));
    game.unfinished = std::move(unfinished);
    return game;
}

void write_record(ByteWriter& out, const EncodedBlock& block) {
    out.write_bytes(block.bytes);
}

EncodedBlock read_record(ByteReader& in, type_identity<EncodedBlock> /*tag*/) {
    return {in.read_bytes(in.remaining().size())};
}

void write_record(ByteWriter& out, const LearnedGame& game) {
    out.write_signed_varint(game.learned_time);
    out.write_signed_varint(game.played_time);
    out.write_fixed(game.fingerprint);
    out.write_varint(game.duplicate_of_id);
    write_enum(out, game.side);
    write_enum(out, game.outcome);
    out.write_signed_varint(game.elo_gap);
    out.write_string(game.fen);
    out.write_varint(game.moves.size());
    for (const Move move : game.moves) out.write_fixed(move.code());
    out.write_varint(game.credited_moves.size());
    for (const auto& [ply, base, source] : game.credited_moves) {
        out.write_varint(ply);
        RatingsBySource ratings;
        ratings.set(source, base);
        write_ratings(out, ratings);
    }
    out.write_signed_varint(game.report_time_ms);
    out.write_varint(game.live_ply_count);
    for (const bool flag : {game.is_provisional, game.is_excluded, game.is_forgotten}) write_enum(out, flag);
}

LearnedGame read_record(ByteReader& in, type_identity<LearnedGame> /*tag*/) {
    LearnedGame game{in.read_signed_varint(),
                     in.read_signed_varint(),
                     in.read_fixed<std::uint64_t>(),
                     in.read_varint(),
                     in.read_enum(Color::black),
                     in.read_enum(Outcome::loss),
                     in.read_bounded_int(LearnedGame::kMaxEloGap),
                     std::string(in.read_string()),
                     {},
                     {}};
    for (std::uint64_t count = in.read_varint(); count > 0; --count) game.moves.push_back(read_move(in));
    if (game.moves.size() > ImportedGame::kMaxPlies) throw_decode_error();
    for (std::uint64_t count = in.read_varint(); count > 0; --count) {
        const std::uint64_t ply = in.read_varint();
        if (ply >= game.moves.size() ||
            (!game.credited_moves.empty() && ply <= game.credited_moves.back().ply))
            throw_decode_error();
        const RatingsBySource ratings = read_ratings(in);
        game.credited_moves.push_back({static_cast<std::uint16_t>(ply), ratings.base(), ratings.source()});
    }
    game.report_time_ms = in.read_signed_varint();
    game.live_ply_count = static_cast<std::uint16_t>(in.read_varint());
    for (bool* flag : {&game.is_provisional, &game.is_excluded, &game.is_forgotten})
        *flag = in.read_enum(true);
    return game;
}

void write_record(ByteWriter& out, const Setting& setting) {
    out.write_string(setting.name);
    out.write_string(setting.value);
}

Setting read_record(ByteReader& in, type_identity<Setting> /*tag*/) {
    return {std::string(in.read_string()), std::string(in.read_string())};
}

void write_record(ByteWriter& out, const Review& review) {
    out.write_signed_varint(review.time);
    out.write_fixed(review.move.code());
    write_enum(out, review.is_correct);
}

Review read_record(ByteReader& in, type_identity<Review> /*tag*/) {
    const Review review{in.read_signed_varint(), read_move(in), in.read_enum(true)};
    if (review.time < 0 || review.time > Review::kMaxTime) throw_decode_error();
    return review;
}

void write_record(ByteWriter& out, const LogEntry& entry) {
    out.write_signed_varint(entry.time);
    write_enum(out, entry.state);
    out.write_varint(entry.last_learned_game_id);
    out.write_string(entry.command);
    out.write_string(entry.summary);
    write_enum(out, entry.count_effect);
    out.write_varint(entry.undo_offset);
    if (entry.preceding_undone_count > 0) out.write_varint(entry.preceding_undone_count);
}

LogEntry read_record(ByteReader& in, type_identity<LogEntry> /*tag*/) {
    return {in.read_signed_varint(),
            in.read_enum(LogEntry::State::permanent),
            in.read_varint(),
            std::string(in.read_string()),
            std::string(in.read_string()),
            in.read_enum(LogEntry::CountEffect::complete),
            in.read_varint(),
            in.at_end() ? 0 : in.read_varint()};
}

void write_record(ByteWriter& out, const BookMetadata& metadata) {
    for (const auto field : kMetadataFields) out.write_varint(metadata.*field);
    if (metadata.has_outdated_ratings) out.write_varint(1);
}

BookMetadata read_record(ByteReader& in, type_identity<BookMetadata> /*tag*/) {
    BookMetadata metadata;
    for (const auto field : kMetadataFields) metadata.*field = in.read_varint();
    metadata.has_outdated_ratings = !in.at_end();
    if (metadata.has_outdated_ratings && in.read_varint() != 1) throw_decode_error();
    return metadata;
}

}  // namespace

void throw_decode_error() {
    throw Error(ErrorCode::damaged, "the book is corrupt: a record cannot be decoded; run `bookctl verify`");
}

template <class Record>
void Codec<Record>::write(ByteWriter& out, const Record& record) {
    write_record(out, record);
}

template <class Record>
Record Codec<Record>::read(ByteReader& in) {
    return read_record(in, type_identity<Record>());
}

template class Codec<BookMetadata>;
template class Codec<Annotation>;
template class Codec<EncodedBlock>;
template class Codec<Evaluation>;
template class Codec<ImportedGame>;
template class Codec<LearnedGame>;
template class Codec<LogEntry>;
template class Codec<MoveEntry>;
template class Codec<MoveLearningState>;
template class Codec<OpeningName>;
template class Codec<Review>;
template class Codec<RootPosition>;
template class Codec<Setting>;

// Inlining lets the compiler drop the construction of the entries.
[[gnu::flatten]] std::uint64_t MoveEntryEncoding::count_by_decoding(MoveEntryView entries) {
    std::uint64_t count = 0;
    for (ByteReader in(entries.bytes_); !in.at_end(); ++count) read_record(in, type_identity<MoveEntry>());
    return count;
}

EncodedMergeOperator make_merge_operator(Table table) {
    assert(table != Table::undo);
    EncodedMergeOperator merge_operator;
    for_each_table([&]<Table kTable> {
        if constexpr (kTable != Table::undo) {
            if (kTable != table) return;
            using Record = RecordOf<kTable>;
            merge_operator = [records = std::vector<Record>(), incoming_records = std::vector<Record>()](
                                 std::string_view existing, std::string_view incoming,
                                 ByteWriter& merged) mutable {
                if (existing.empty() || incoming.empty()) throw_decode_error();
                RawAccess::make_view<Record>(existing).decode_into(records);
                RawAccess::make_view<Record>(incoming).decode_into(incoming_records);
                kTableDescriptor<kTable>.merge(records, incoming_records);
                RawAccess::encode<Record>(merged, records);
            };
        }
    });
    return merge_operator;
}

}  // namespace book
