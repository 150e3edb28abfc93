#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/stand_ins/std/stream_format.h"

namespace cubinet::detail::host {

/// What an output stream writes for a value, padding included. It lasts until this thread's next
/// call. Of a text, `bits` is the address; no other kind has a `length`.
std::string_view stream_text(const cubinet_abi::StreamFormat& how, cubinet_abi::Streamed kind,
                             std::uint64_t bits, std::size_t length);

/// Reads a value as an input stream does, and sets `length` to how much it took. Returns our
/// streams' state.
int stream_read(int flags, cubinet_abi::Scanned kind, const char* text, std::size_t& length,
                void* value);

}  // namespace cubinet::detail::host
