#include "formats/io/input.hpp"

#include <cstdio>

#include "platform/file.hpp"

namespace formats {
namespace {

class FileSource final : public ByteSource {
public:
    explicit FileSource(platform::File file) : ByteSource(file.name()), file_(std::move(file)) {}
    FileSource(std::string name, platform::File file) : ByteSource(std::move(name)), file_(std::move(file)) {}

    [[nodiscard]] bool can_seek() const override { return file_.size().has_value(); }

private:
    std::size_t do_read(std::span<char> buffer) override { return file_.read(buffer); }
    std::int64_t do_seek(std::int64_t offset, int whence) override { return file_.seek(offset, whence); }

    platform::File file_;
};

class MemorySource final : public ByteSource {
public:
    MemorySource(std::string name, std::string_view bytes) : ByteSource(std::move(name)), bytes_(bytes) {}

    [[nodiscard]] bool can_seek() const override { return true; }

private:
    std::size_t do_read(std::span<char> buffer) override {
        if (offset_ >= bytes_.size()) return 0;
        const std::size_t count = bytes_.copy(buffer.data(), buffer.size(), offset_);
        offset_ += count;
        return count;
    }

    std::int64_t do_seek(std::int64_t offset, int whence) override {
        const std::size_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset_ : bytes_.size();
        // Unsigned arithmetic: an overflow becomes a negative target.
        const auto target = static_cast<std::int64_t>(origin + static_cast<std::uint64_t>(offset));
        if (target < 0) return -1;
        offset_ = static_cast<std::size_t>(target);
        return target;
    }

    std::string_view bytes_;
    std::size_t offset_ = 0;
};

class CallbackSource final : public ByteSource {
public:
    CallbackSource(std::string name, ReadCallback read)
        : ByteSource(std::move(name)), read_(std::move(read)) {}

private:
    std::size_t do_read(std::span<char> buffer) override { return read_(buffer); }

    ReadCallback read_;
};

}  // namespace

std::optional<std::uint64_t> Input::get_size() const {
    if (bytes_) return bytes_->size();
    if (read_) return std::nullopt;
    std::error_code error;
    const std::uint64_t size =
        std::filesystem::file_size(is_path() ? std::filesystem::path(name_) : named_file_path_, error);
    return error ? std::nullopt : std::optional(size);
}

std::unique_ptr<ByteSource> Input::open() const {
    if (bytes_) return std::make_unique<MemorySource>(name_, *bytes_);
    if (read_) return std::make_unique<CallbackSource>(name_, read_);
    if (!is_path()) return std::make_unique<FileSource>(name_, platform::File::open(named_file_path_));
    return std::make_unique<FileSource>(platform::File::open(name_));
}

}  // namespace formats
