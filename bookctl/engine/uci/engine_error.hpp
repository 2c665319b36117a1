#pragma once

#include <string>
#include <string_view>

#include "book/error.hpp"
#include "platform/process.hpp"

namespace bookctl {

/// An engine is missing, has exited, has timed out, or has violated the protocol.
class EngineError : public book::Error {
public:
    explicit EngineError(const platform::ProcessError& error)
        : Error(book::ErrorCode::engine_failure, std::string("the engine ") + error.what()) {}
    /// `reason` is a predicate whose subject is the engine.
    EngineError(std::string_view engine, std::string_view reason)
        : EngineError(platform::ProcessError(engine, reason)) {}
};

/// Returns the result of `function`, and rethrows a `platform::ProcessError` as an `EngineError`.
template <class Function>
auto translate_process_errors(Function function) {
    try {
        return function();
    } catch (const platform::ProcessError& error) {
        throw EngineError(error);
    }
}

}  // namespace bookctl
