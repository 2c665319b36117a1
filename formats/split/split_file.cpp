#include "formats/split/split_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cassert>

#include "book/error.hpp"
#include "formats/split/split.hpp"
#include "storage/tables.hpp"

namespace formats {
namespace {

constexpr std::size_t kSplitBlockBytes = std::size_t{64} << 10;
constexpr std::size_t kBlockHandleBytes = 3 * sizeof(std::uint64_t);

void write_block_handle(const BlockHandle& block, book::ByteWriter& out) {
    for (const std::uint64_t field : {block.offset, block.size, block.checksum}) out.write_fixed(field);
}

BlockHandle read_block_handle(book::ByteReader& in) {
    return {in.read_fixed<std::uint64_t>(), in.read_fixed<std::uint64_t>(), in.read_fixed<std::uint64_t>()};
}

}  // namespace

void encode_game(const GameHeader& game, std::span<const book::Move> moves, book::ByteWriter& block) {
    const book::GameSignature& signature = game.identity.signature;
    for (const std::uint64_t field :
         {game.identity.fingerprint | game.sides, game.identity.version_1_fingerprint})
        block.write_fixed(field);
    block.write_varint(signature.pairing);
    block.write_varint(signature.line);
    block.write_fixed(signature.end_time);
    block.write_varint(game.unfinished_ply_count ? *game.unfinished_ply_count + 1 : 0);
    block.write_fixed(static_cast<std::uint8_t>(game.result));
    block.write_string(game.has_fen ? game.start.fen() : std::string());
    block.write_varint(moves.size());
    for (const book::Move move : moves) block.write_fixed(move.code());
}

void decode_game(book::ByteReader& block, GameHeader& game, std::vector<book::Move>& moves) {
    const auto fingerprint_and_sides = block.read_fixed<std::uint64_t>();
    game.sides = static_cast<ColorMask>(fingerprint_and_sides & kBothColors);
    game.identity = {fingerprint_and_sides ^ game.sides,
                     block.read_fixed<std::uint64_t>(),
                     {block.read_varint(), block.read_varint(), block.read_fixed<std::uint8_t>()}};
    const std::uint64_t unfinished_field = block.read_varint();
    game.unfinished_ply_count = unfinished_field == 0 ? std::nullopt : std::optional(unfinished_field - 1);
    game.result = block.read_enum(book::Result::unknown);
    const std::string_view fen = block.read_string();
    game.has_fen = !fen.empty();
    game.start = game.has_fen ? book::Position::from_fen(fen) : book::Position();
    moves.clear();
    for (std::uint64_t left = block.read_varint(); left > 0; --left)
        moves.push_back(book::Move::from_code(block.read_fixed<std::uint16_t>()));
    // A game that starts with a null move has no stored moves, but is still counted.
    game.ply_count = std::max<std::size_t>(moves.size(), 1);
}

SplitWriter::SplitWriter(ByteSink& out, int parts, int plies, bool has_whole_games)
    : out_(&out), plies_(plies), has_whole_games_(has_whole_games), parts_(static_cast<std::size_t>(parts)) {
    write(kSplitMagic);
    for (Part& part : parts_) part.buffer.reserve(kSplitBlockBytes);
}

BlockHandle SplitWriter::write(std::string_view bytes) {
    out_->write(bytes);
    size_ += bytes.size();
    return {size_ - bytes.size(), bytes.size(), XXH3_64bits(bytes.data(), bytes.size())};
}

void SplitWriter::flush(Part& part) {
    if (!part.buffer.empty()) part.written.push_back(write(part.buffer));
    part.buffer.clear();
}

void SplitWriter::add(std::size_t part, std::string_view encoded_game) {
    assert(part < parts_.size());
    if (parts_[part].buffer.size() + encoded_game.size() > kSplitBlockBytes) flush(parts_[part]);
    parts_[part].buffer += encoded_game;
}

void SplitWriter::finish() {
    book::ByteWriter contents;
    contents.write_varint(static_cast<std::uint64_t>(plies_));
    contents.write_varint(parts_.size());
    contents.write_varint(has_whole_games_ ? 1 : 0);
    book::ByteWriter handles;
    for (Part& part : parts_) {
        flush(part);
        handles.truncate();
        for (const BlockHandle& block : part.written) write_block_handle(block, handles);
        write_block_handle(write(handles.view()), contents);
    }
    handles.truncate();
    write_block_handle(write(contents.view()), handles);
    write(handles.view());
    write(kSplitMagic);
}

SplitReader::SplitReader(const std::filesystem::path& path, std::size_t part)
    : file_(platform::File::open(path)), size_(file_.size().value_or(0)) {
    std::string bytes(kSplitMagic.size(), '\0');
    if (size_ >= bytes.size()) file_.read_at(0, bytes);
    if (bytes != kSplitMagic)
        throw book::Error(book::ErrorCode::bad_input,
                          file_.name() + " was not written by `bookctl split` of this version");
    bytes.resize(kBlockHandleBytes + kSplitMagic.size());
    if (size_ < bytes.size()) throw_corruption_error();
    file_.read_at(size_ - bytes.size(), bytes);
    if (!bytes.ends_with(kSplitMagic)) throw_corruption_error();
    book::ByteReader in(bytes);

    read(read_block_handle(in), bytes);
    in = book::ByteReader(bytes);
    const std::uint64_t plies = in.read_varint();
    const std::uint64_t parts = in.read_varint();
    has_whole_games_ = in.read_varint() != 0;
    if (plies < 1 || plies > book::ImportedGame::kMaxPlies || parts > SplitOptions::kMaxParts)
        throw_corruption_error();
    plies_ = static_cast<int>(plies);
    parts_ = static_cast<int>(parts);
    if (part >= parts) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          file_.name() + " has only the parts 1 to " + std::to_string(parts));
    }
    in.read_bytes(part * kBlockHandleBytes);

    read(read_block_handle(in), bytes);
    for (in = book::ByteReader(bytes); !in.at_end();) blocks_.push_back(read_block_handle(in));
}

std::uint64_t SplitReader::get_part_size() const noexcept {
    std::uint64_t sum = 0;
    for (const BlockHandle& block : blocks_) sum += block.size;
    return sum;
}

bool SplitReader::next(std::string& block) {
    if (next_ == blocks_.size()) return false;
    read(blocks_[next_++], block);
    return true;
}

void SplitReader::read(const BlockHandle& handle, std::string& bytes) const {
    // Enough for the block index of a part of 100 GB.
    constexpr std::uint64_t kMaxBlockSize = std::uint64_t{64} << 20;
    if (handle.offset > size_ || handle.size > std::min(size_ - handle.offset, kMaxBlockSize))
        throw_corruption_error();
    bytes.resize(handle.size);
    file_.read_at(handle.offset, bytes);
    if (XXH3_64bits(bytes.data(), bytes.size()) != handle.checksum) throw_corruption_error();
}

void SplitReader::throw_corruption_error() const {
    throw book::Error(book::ErrorCode::bad_input,
                      file_.name() + " is truncated or corrupt; split its games again");
}

}  // namespace formats
