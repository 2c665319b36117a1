#include "book/rating.hpp"

#include <catch2/catch.hpp>

#include "support/books.hpp"

TEST_CASE("Rating::parse accepts both decimal separators and rounds to hundredths") {
    const auto [text, hundredths] = GENERATE(table<std::string, int>({{"0", 0},
                                                                      {"7.5", 750},
                                                                      {"6,25", 625},
                                                                      {".5", 50},
                                                                      {"7.", 700},
                                                                      {"07", 700},
                                                                      {"1.005", 101},
                                                                      {"1.00499", 100}}));
    INFO(text);
    CHECK(book::Rating::parse(text).hundredths() == hundredths);
}

TEST_CASE("Rating::parse rejects malformed and out-of-range text") {
    const std::string text =
        GENERATE("", ".", "-1", "+1", "7.501", "8", "007", "1e0", "1.2.3", "1,2.3", " 1", "nan");
    INFO(text);
    CHECK(test::get_error_code([&] { book::Rating::parse(text); }) == book::ErrorCode::invalid_argument);
}
