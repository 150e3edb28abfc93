// The parts of the C library that read text, and its files and calendar.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "runtime/host/invocation.hpp"
#include "runtime/host/stream_text.hpp"

namespace cubinet::detail::host {
namespace {

/// The fields that every `tm` starts with.
using Calendar = std::array<int, 9>;

std::tm from_calendar(const Calendar* fields) {
  std::tm time{};
  std::memcpy(&time, fields, sizeof *fields);
  return time;
}

bool split_time(Invocation&, std::time_t seconds, bool is_local, Calendar* fields) {
  const std::tm* time = is_local ? std::localtime(&seconds) : std::gmtime(&seconds);
  if (time != nullptr) std::memcpy(fields, time, sizeof *fields);
  return time != nullptr;
}

}  // namespace

NativeTable text_natives() {
  using Call = Invocation&;
  using Text = const char*;
  using Size = std::size_t;
  using File = std::FILE*;
  return {
      {"cubinet_errno", native<[](Call) { return &errno; }>},
      {"strerror", native<[](Call, int number) { return std::strerror(number); }>},
      {"strtod", native<[](Call, Text text, char** end) { return std::strtod(text, end); }>},
      {"strtof", native<[](Call, Text text, char** end) { return std::strtof(text, end); }>},
      {"strtol",
       native<[](Call, Text text, char** end, int base) { return std::strtol(text, end, base); }>},
      {"strtoll",
       native<[](Call, Text text, char** end, int base) { return std::strtoll(text, end, base); }>},
      {"strtoul",
       native<[](Call, Text text, char** end, int base) { return std::strtoul(text, end, base); }>},
      {"strtoull", native<[](Call, Text text, char** end, int base) {
         return std::strtoull(text, end, base);
       }>},
      {"strstr", native<[](Call, Text text, Text part) { return std::strstr(text, part); }>},
      {"strspn", native<[](Call, Text text, Text set) { return std::strspn(text, set); }>},
      {"strcspn", native<[](Call, Text text, Text set) { return std::strcspn(text, set); }>},
      {"strtok", native<[](Call, char* text, Text set) { return std::strtok(text, set); }>},
      {"memchr", native<[](Call, void* bytes, int value, Size size) {
         return std::memchr(bytes, value, size);
       }>},
      {"cubinet_stream_read",
       native<[](Call, int flags, cubinet_abi::Scanned kind, Text text, Size* length, void* value) {
         return stream_read(flags, kind, text, *length, value);
       }>},
      {"fopen", native<[](Call, Text path, Text mode) { return std::fopen(path, mode); }>},
      {"fclose", native<[](Call, File file) { return std::fclose(file); }>},
      {"fread", native<[](Call, void* into, Size size, Size count, File file) {
         return std::fread(into, size, count, file);
       }>},
      {"fgets",
       native<[](Call, char* into, int size, File file) { return std::fgets(into, size, file); }>},
      {"fgetc", native<[](Call, File file) { return std::fgetc(file); }>},
      {"fseek", native<[](Call, File file, long offset, int from) {
         return std::fseek(file, offset, from);
       }>},
      {"ftell", native<[](Call, File file) { return std::ftell(file); }>},
      {"feof", native<[](Call, File file) { return std::feof(file); }>},
      {"cubinet_split_time", native<split_time>},
      {"strftime", native<[](Call, char* into, Size size, Text pattern, const Calendar* fields) {
         const std::tm time = from_calendar(fields);
         return std::strftime(into, size, pattern, &time);
       }>},
  };
}

}  // namespace cubinet::detail::host
