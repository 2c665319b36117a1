#include "platform/file.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <system_error>

#include "platform/temporary_directory.hpp"

TEST_CASE("a failed open throws a system_error with the errno and the file name") {
    const platform::TemporaryDirectory directory;
    const std::filesystem::path path = directory.path() / "missing";
    CHECK_THROWS_WITH(platform::File::open(path),
                      "cannot read " + path.string() + ": No such file or directory");
    CHECK_THROWS_MATCHES(platform::File::open(path), std::system_error,
                         Catch::Predicate<std::system_error>([](const std::system_error& error) {
                             return error.code() == std::errc::no_such_file_or_directory;
                         }));
}

TEST_CASE("a temporary file has no directory entry, and read_at throws past its end") {
    const platform::TemporaryDirectory directory;
    const platform::File file = platform::File::create_temporary(directory.path());
    CHECK(std::filesystem::is_empty(directory.path()));
    file.write_at(0, "abcd");
    std::array<char, 3> buffer{};
    file.read_at(1, buffer);
    CHECK(std::string_view(buffer) == "bcd");
    CHECK_THROWS_AS(file.read_at(2, buffer), std::system_error);
}
