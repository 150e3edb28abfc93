#include "runtime/source/encoding.hpp"

#include <cubinet/errors.hpp>

namespace cubinet::detail {

std::string decode_source(std::string bytes, const std::string& file) {
  // NVRTC would stop reading at a zero byte, and silently compile only what came before.
  if (bytes.find('\0') != std::string::npos) {
    throw CompileError(file + " holds zero bytes, so it is binary or UTF-16.\nSave it as UTF-8.");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.find('\r') == std::string::npos) return bytes;
  std::string text;
  text.reserve(bytes.size());
  char previous = '\0';
  for (const char c : bytes) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  return text;
}

}  // namespace cubinet::detail
