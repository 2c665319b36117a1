#pragma once

#include <rapidcheck.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <sstream>

namespace test {

/// Checks a RapidCheck property on the same `runs` cases every time, or 20 times as many if
/// `BOOK_EXHAUSTIVE` is set.
template <class Property>
void check_property(int runs, Property property) {
    rc::detail::TestParams params;
    params.seed = 1;
    params.maxSuccess = std::getenv("BOOK_EXHAUSTIVE") != nullptr ? 20 * runs : runs;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
    std::ostringstream message;
    printResultMessage(result, message);
    INFO(message.str());
    REQUIRE(result.is<rc::detail::SuccessResult>());
}

/// For use inside a property: generates a number from 0 to `limit - 1`.
inline std::size_t generate_index(std::size_t limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

}  // namespace test
