#include "operations/export_vectors.hpp"

#include "formats/io/input_reader.hpp"
#include "formats/io/output_file.hpp"
#include "formats/io/overwrite_check.hpp"
#include "prediction/training/vector_export.hpp"

namespace bookctl {

ExportVectorsResult export_vectors(const ExportVectorsOptions& options) {
    const std::string extension = formats::get_content_extension(options.target);
    if (extension != ".epd" && extension != ".npy") {
        throw book::Error(book::ErrorCode::invalid_argument,
                          options.target.string() + " must have the extension .epd or .npy");
    }
    const formats::InputList inputs = formats::expand_inputs(options.inputs);
    formats::check_new_file(options.target, formats::get_input_paths(inputs), options.force);
    const prediction::GameSet games = prediction::read_game_set(inputs, options.reading);
    formats::OutputFile out(options.target);
    const auto write_vectors =
        extension == ".epd" ? prediction::write_epd_vectors : prediction::write_npy_vectors;
    const std::uint64_t position_count = write_vectors(games, out, options.reading.threads);
    out.commit();
    return {games.counts, position_count};
}

}  // namespace bookctl
