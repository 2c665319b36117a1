#pragma once

#include <catch2/catch.hpp>

#include "support/reports.hpp"
#include "support/sandbox.hpp"

namespace test {

/// A sandbox with helpers for tests of the editing commands.
struct EditingFixture : Sandbox {
    Json add_line(const std::string& book, const std::string& line, const std::string& flags = "") const {
        return run_json("add " + book + " --line " + shell_quote(line) + " " + flags);
    }

    /// Returns `field` of each move after `line`, keyed by SAN.
    [[nodiscard]] Json get_move_field(const std::string& book, const std::string& line,
                                      const std::string& field = "base") const {
        return get_shown_field(*this, book + " --at " + shell_quote(line), field);
    }

    /// Exports `book` as JSON Lines, and returns the key, move and `fields` of each row, sorted.
    [[nodiscard]] std::vector<Json> export_rows(const std::string& book,
                                                const std::vector<std::string>& fields) const {
        run_checked("bookctl export " + book + " rows.jsonl");
        std::vector<Json> rows;
        std::istringstream lines(read("rows.jsonl"));
        for (std::string line; std::getline(lines, line);) {
            const Json record = Json::parse(line);
            Json& row = rows.emplace_back(Json::array({record["key"], record["uci"]}));
            for (const std::string& field : fields) row.push_back(record[field]);
        }
        std::sort(rows.begin(), rows.end());
        return rows;
    }
};

inline std::string get_annotated_sample_path() {
    return shell_quote(get_source_path("samples/sicilian-d3.pgn"));
}

}  // namespace test
