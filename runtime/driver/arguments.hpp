// Checks arguments against a signature, and converts them to the bytes that a kernel receives.
#pragma once

#include <array>
#include <cubinet/launch.hpp>
#include <cubinet/signature.hpp>
#include <string>
#include <vector>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail {

/// `size` elements, on the stack for any usual number of parameters.
template <class T>
class ParameterArray {
 public:
  explicit ParameterArray(std::size_t size) : size_(size) {
    if (size > inline_size) large_.resize(size);
    data_ = size > inline_size ? large_.data() : reinterpret_cast<T*>(small_.data());
    if (size <= inline_size) std::uninitialized_default_construct_n(data_, size);
  }
  ParameterArray(const ParameterArray&) = delete;
  ParameterArray& operator=(const ParameterArray&) = delete;

  T& operator[](std::size_t index) { return data_[index]; }
  [[nodiscard]] std::span<T> span() { return {data_, size_}; }

 private:
  static_assert(std::is_trivially_destructible_v<T>);
  static constexpr std::size_t inline_size = 32;
  alignas(T) std::array<std::byte, inline_size * sizeof(T)> small_;
  std::vector<T> large_;
  T* data_;
  std::size_t size_;
};

class PackedArguments {
 public:
  /// Throws `ArgumentError`, naming the parameter.
  PackedArguments(const Signature& signature, std::span<const Argument> arguments,
                  const Driver& driver);

  [[nodiscard]] void** addresses() { return addresses_.span().data(); }
  /// The GPU that holds the arrays, if any is on one.
  [[nodiscard]] std::optional<int> device() const { return device_; }

 private:
  std::uint64_t pack_pointer(const Signature& signature, std::size_t index,
                             const Argument& argument, const Driver& driver);

  ParameterArray<std::uint64_t> values_;
  ParameterArray<void*> addresses_;
  std::optional<int> device_;
};

void check_argument_count(const Signature& signature, std::size_t count);

/// Throws `ArgumentError`: `<kernel>: argument 2 (float* x) <complaint>`.
[[noreturn]] void refuse_argument(const Signature& signature, std::size_t index,
                                  const std::string& complaint);

/// The same, for a value of the wrong kind altogether. `given` is such as `a float`.
[[noreturn]] void refuse_kind(const Signature& signature, std::size_t index,
                              const std::string& given);

}  // namespace cubinet::detail
