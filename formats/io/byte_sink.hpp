#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace formats {

/// The destination of a writer. A writer may call `write` from any thread, but never concurrently.
class ByteSink {
public:
    ByteSink() = default;
    ByteSink(const ByteSink&) = delete;
    ByteSink& operator=(const ByteSink&) = delete;
    virtual ~ByteSink() = default;

    virtual void write(std::string_view bytes) = 0;
};

/// Accumulates the output in memory.
class StringSink final : public ByteSink {
public:
    void write(std::string_view bytes) override { bytes_ += bytes; }
    /// Returns the bytes written since the previous call.
    [[nodiscard]] std::string take_bytes() noexcept { return std::exchange(bytes_, {}); }

private:
    std::string bytes_;
};

/// Passes the output to a callback. An exception from the callback aborts the writer.
class CallbackSink final : public ByteSink {
public:
    explicit CallbackSink(std::function<void(std::string_view)> callback) : callback_(std::move(callback)) {}

    void write(std::string_view bytes) override { callback_(bytes); }

private:
    std::function<void(std::string_view)> callback_;
};

}  // namespace formats
