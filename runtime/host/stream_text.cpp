#include "runtime/host/stream_text.hpp"

#include <bit>
#include <sstream>

#include "runtime/base/platform/per_thread.hpp"

namespace cubinet::detail::host {
namespace {

struct ScratchStream : std::ostringstream {
  ScratchStream() { imbue(std::locale::classic()); }
};

struct BorrowedText : std::streambuf {
  BorrowedText(char* text, std::size_t length) { setg(text, text, text + length); }
  [[nodiscard]] std::size_t taken() const { return gptr() - eback(); }
};

void set_stream_flags(std::ios_base& stream, int flags) {
  stream.unsetf(stream.flags());
#define CUBINET_FLAG(name, bit) \
  if ((flags >> (bit) & 1) != 0) stream.setf(std::ios_base::name);
  CUBINET_STREAM_FLAGS(CUBINET_FLAG)
#undef CUBINET_FLAG
}

}  // namespace

std::string_view stream_text(const cubinet_abi::StreamFormat& how, cubinet_abi::Streamed kind,
                             std::uint64_t bits, std::size_t length) {
  auto& stream = per_thread<ScratchStream>();
  stream.clear();
  stream.str(std::string());
  set_stream_flags(stream, how.flags);
  stream.precision(how.precision);
  stream.width(how.width);
  stream.fill(how.fill);
  using enum cubinet_abi::Streamed;
  switch (kind) {
    case text: stream << std::string_view(std::bit_cast<const char*>(bits), length); break;
    case boolean: stream << (bits != 0); break;
    case integer16: stream << static_cast<std::int16_t>(bits); break;
    case integer32: stream << static_cast<std::int32_t>(bits); break;
    case integer64: stream << static_cast<std::int64_t>(bits); break;
    case unsigned_integer: stream << bits; break;
    case real: stream << std::bit_cast<double>(bits); break;
    case address: stream << std::bit_cast<const void*>(bits); break;
  }
  return stream.view();
}

int stream_read(int flags, cubinet_abi::Scanned kind, const char* text, std::size_t& length,
                void* value) {
  BorrowedText buffer(const_cast<char*>(text), length);
  std::istream stream(&buffer);
  stream.imbue(std::locale::classic());
  set_stream_flags(stream, flags);
  switch (kind) {
    // NOLINTBEGIN(bugprone-macro-parentheses): it is a type
#define CUBINET_READ(Type, name) \
  case cubinet_abi::Scanned::name: stream >> *static_cast<Type*>(value); break;
    // NOLINTEND(bugprone-macro-parentheses)
    CUBINET_SCANNED(CUBINET_READ)
#undef CUBINET_READ
  }
  length = buffer.taken();
  return (stream.eof() ? 2 : 0) | (stream.fail() ? 4 : 0);
}

}  // namespace cubinet::detail::host
