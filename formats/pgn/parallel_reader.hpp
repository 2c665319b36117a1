#pragma once

#include <utility>

#include "formats/parallel/pipeline.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/vector_scan.hpp"

namespace formats {

/// Parses `inputs` in parallel. `parse(chunk, result, parse_errors)` runs on any thread and must overwrite
/// `result`, which is reused. Then, in input order, the errors are reported and `collect(result, bytes_done,
/// bytes_total)` is called.
template <class Result, class Parse, class Collect>
void read_in_parallel(InputList inputs, bool strict, const DiagnosticHandler& on_diagnostic, Parse parse,
                      Collect collect, BookMemberHandler on_book_member = {},
                      std::size_t parallel_frame_count = 1) {
    struct Job {
        Chunk chunk;
        std::uint64_t bytes_done = 0;
        std::size_t line_break_count = 0;
        Result result;
        std::vector<ParseError> parse_errors;
    };
    ChunkSplitter splitter(std::move(inputs), ChunkSplitter::kDefaultChunkSize, std::move(on_book_member));
    splitter.input_reader().set_parallel_frame_count(parallel_frame_count);
    LineCounter lines;
    run_pipeline<Job>(
        [&](Job& job) {
            const bool has_chunk = splitter.next(job.chunk);
            job.bytes_done = splitter.input_reader().bytes_done();
            return has_chunk;
        },
        [&](Job& job) {
            job.parse_errors.clear();
            parse(std::as_const(job.chunk), job.result, job.parse_errors);
            job.line_break_count = scan::count_line_breaks(job.chunk.text());
        },
        [&](Job& job) {
            for (const ParseError& parse_error : job.parse_errors)
                report_diagnostic(lines.locate(job.chunk, parse_error), strict, on_diagnostic);
            lines.advance(job.chunk, job.line_break_count);
            collect(job.result, job.bytes_done, splitter.input_reader().bytes_total());
        });
}

}  // namespace formats
