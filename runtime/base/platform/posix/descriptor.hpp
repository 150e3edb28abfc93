#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace cubinet::detail {

/// Owns a file descriptor, which is negative if opening failed.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }
  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

[[noreturn]] inline void throw_system_error(const std::string& what, int code = errno) {
  throw std::system_error(code, std::generic_category(), what);
}

/// Repeats a system call that a signal interrupted.
template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// Calls `write(data, size)` until it has taken all of `bytes`, or fails.
template <class Write>
bool write_all(std::string_view bytes, Write write) {
  while (!bytes.empty()) {
    const auto written = uninterrupted([&] { return write(bytes.data(), bytes.size()); });
    if (written <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace cubinet::detail
