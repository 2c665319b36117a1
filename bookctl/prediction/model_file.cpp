#include "prediction/model_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "base/bytes.hpp"
#include "base/crc32.hpp"
#include "book/error.hpp"
#include "formats/io/input_reader.hpp"
#include "formats/io/output_file.hpp"
#include "formats/registry.hpp"
#include "prediction/network/network.hpp"

namespace bookctl::prediction {
namespace {

using book::ErrorCode;
using formats::kModelSignature;

constexpr std::size_t kMaxModelFileSize = std::size_t{64} << 20;

void write_floats(book::ByteWriter& out, std::span<const float> values) {
    out.write_string({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

ParameterVector read_floats(book::ByteReader& in, std::size_t count) {
    const std::string_view bytes = in.read_string();
    if (bytes.size() != count * sizeof(float)) book::throw_decode_error();
    ParameterVector values(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    // Larger values could overflow in the network.
    constexpr float kMaxMagnitude = 1000;
    if (!std::ranges::all_of(values, [](float value) { return std::abs(value) <= kMaxMagnitude; }))
        book::throw_decode_error();
    return values;
}

/// Calls `visit` for each integer of `state`, in the order of the file.
template <class State, class Visit>
void for_each_counter(State& state, Visit visit) {
    for (auto* counter : {&state.games_checksum, &state.seed, &state.max_position_count,
                          &state.max_milliseconds, &state.position_count, &state.milliseconds,
                          &state.step_count, &state.epoch_index, &state.epoch_offset})
        visit(*counter);
}

ModelFile decode_model_body(book::ByteReader in) {
    ModelFile file;
    Model& model = file.model;
    model.design = in.read_enum(Design::original);
    auto& [min_elo, median_elo, max_elo] = model.elo_range;
    for (int* elo : {&min_elo, &median_elo, &max_elo}) *elo = in.read_fixed<std::uint16_t>();
    if (min_elo > median_elo || median_elo > max_elo) book::throw_decode_error();
    model.parameters = read_floats(in, count_parameters(model.design));
    if (in.at_end()) return file;
    TrainingState& state = file.training_state.emplace();
    for_each_counter(state, [&](std::uint64_t& counter) { counter = in.read_fixed<std::uint64_t>(); });
    state.first_moments = read_floats(in, model.parameters.size());
    state.second_moments = read_floats(in, model.parameters.size());
    if (!in.at_end() || state.max_position_count == 0) book::throw_decode_error();
    return file;
}

/// Returns the decompressed content of `path` after the signature, which it checks first.
std::string read_model_bytes(const std::filesystem::path& path) {
    const auto make_error = [&](ErrorCode code, std::string_view reason) {
        return book::Error(code, fmt::format("{} {}", path.string(), reason));
    };
    if (!std::filesystem::exists(path)) throw make_error(ErrorCode::not_found, "does not exist");
    if (std::filesystem::is_directory(path))
        throw make_error(ErrorCode::bad_input, "is a directory, not a model");
    formats::InputReader reader({path});
    std::string bytes(kModelSignature.size(), '\0');
    if (!reader.next() || reader.read(bytes) != bytes.size() || bytes != kModelSignature)
        throw make_error(ErrorCode::bad_input, "is not a move-prediction model");
    if (reader.bytes_total() > kMaxModelFileSize)
        throw make_error(ErrorCode::damaged, "is corrupt: it is larger than any model");
    return reader.read_to_end();
}

}  // namespace

ModelFile read_model_file(const std::filesystem::path& path) {
    const std::string bytes = read_model_bytes(path);
    std::uint32_t version = 0;
    try {
        book::ByteReader in(bytes);
        version = in.read_fixed<std::uint32_t>();
        if (version == kModelFormatVersion) {
            const auto checksum = in.read_fixed<std::uint32_t>();
            if (checksum != book::compute_crc32(in.remaining())) book::throw_decode_error();
            return decode_model_body(in);
        }
    } catch (const book::Error&) {
        throw book::Error(ErrorCode::damaged, path.string() + " is a corrupt or truncated model");
    }
    throw book::Error(ErrorCode::newer_format,
                      fmt::format("{} has model format version {}; this release reads version {}",
                                  path.string(), version, kModelFormatVersion));
}

void write_model_file(const std::filesystem::path& path, const Model& model,
                      const TrainingState* training_state) {
    book::ByteWriter body;
    body.write_fixed(static_cast<std::uint8_t>(model.design));
    for (const int elo : {model.elo_range.min, model.elo_range.median, model.elo_range.max})
        body.write_fixed(static_cast<std::uint16_t>(elo));
    write_floats(body, model.parameters);
    if (training_state != nullptr) {
        for_each_counter(*training_state, [&](std::uint64_t counter) { body.write_fixed(counter); });
        write_floats(body, training_state->first_moments);
        write_floats(body, training_state->second_moments);
    }
    book::ByteWriter header;
    header.write_bytes(kModelSignature);
    header.write_fixed(kModelFormatVersion);
    header.write_fixed(book::compute_crc32(body.view()));
    formats::OutputFile out(path);
    out.write(header.view());
    out.write(body.view());
    out.commit();
}

}  // namespace bookctl::prediction
