#include "storage/staged_file.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "support/sandbox.hpp"

TEST_CASE("a staged file has the contents of a string with the same writes") {
    const test::Sandbox sandbox;
    std::string expected;
    std::mt19937 random(1);
    {
        book::StagedFile file(sandbox / "staged", "staged");
        for (int step = 0; step < 600; ++step) {
            // Most writes are near the end, and some leave a gap.
            const std::size_t distance = random() % (step % 10 == 0 ? 400'000 : 6000);
            const std::size_t offset = expected.size() + 4000 - std::min(expected.size(), distance);
            const std::string bytes(1 + random() % 9000, static_cast<char>('a' + step % 26));
            file.write(offset, bytes);
            expected.resize(std::max(expected.size(), offset + bytes.size()));
            expected.replace(offset, bytes.size(), bytes);
            if (step % 250 == 249) {
                expected.resize(expected.size() - 100);
                file.truncate(expected.size());
            }
            if (step % 100 == 50) {
                std::string actual(3000, '?');
                file.read(expected.size() - 2000, actual);
                REQUIRE(actual == expected.substr(expected.size() - 2000) + std::string(1000, '\0'));
            }
            REQUIRE(file.size() == expected.size());
        }
        file.sync();
    }
    const bool is_equal = sandbox.read("staged") == expected;
    CHECK(is_equal);
}
