#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace platform {

/// An open file descriptor. A failed system call throws `std::system_error`, whose message names the file.
class File {
public:
    /// Opens `path` for reading. `-` is standard input.
    static File open(const std::filesystem::path& path);
    /// Creates `path`, which must not exist, for writing. Error messages use `name`.
    static File create(const std::filesystem::path& path, std::string name);
    /// Creates an unlinked file in `directory`, which is deleted when it is closed or the process exits.
    static File create_temporary(const std::filesystem::path& directory);

    File(File&& other) noexcept;
    File& operator=(File&&) = delete;
    ~File();

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// Returns a duplicate descriptor that the caller owns, or -1 on failure.
    [[nodiscard]] int duplicate() const noexcept;
    /// Returns nullopt unless this is a regular file.
    [[nodiscard]] std::optional<std::uint64_t> size() const;

    /// Returns the number of bytes read, which is 0 only at the end of the file.
    std::size_t read(std::span<char> buffer);
    /// Fills all of `buffer`. Throws if the file ends first.
    void read_at(std::uint64_t offset, std::span<char> buffer) const;
    /// `whence` is as for `std::fseek`. Returns the new offset, or -1 on failure.
    std::int64_t seek(std::int64_t offset, int whence);
    void write_at(std::uint64_t offset, std::string_view bytes) const;
    void sync();

private:
    File(int descriptor, std::string name, const char* operation);
    [[noreturn]] void throw_system_error(const char* operation) const;

    int descriptor_;
    std::string name_;
};

}  // namespace platform
