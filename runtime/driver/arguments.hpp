// Checks arguments against a signature, and converts them to the bytes that a kernel receives.
#pragma once

#include <array>
#include <cubinet/launch.hpp>
#include <cubinet/signature.hpp>
#include <memory_resource>
#include <string>
#include <vector>

#include "runtime/driver/address_tables.hpp"
#include "runtime/driver/argument_place.hpp"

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

/// Memory that lasts for one launch, and is on the stack for any usual one.
class LaunchMemory {
 public:
  /// With each element set to zero.
  template <class T>
  std::span<T> allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (!resource_) resource_.emplace(room_.data(), room_.size());
    auto* items = static_cast<T*>(resource_->allocate(count * sizeof(T) + 1));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

 private:
  std::array<std::byte, 1024> room_;
  std::optional<std::pmr::monotonic_buffer_resource> resource_;
};

class PackedArguments {
 public:
  /// Throws `ArgumentError`, naming the parameter.
  PackedArguments(const Signature& signature, std::span<const Argument> arguments,
                  const Driver& driver);

  [[nodiscard]] void** addresses() { return addresses_.span().data(); }
  [[nodiscard]] std::span<const AddressTable> tables() const { return tables_; }
  /// The GPU that holds the arrays, if any is on one.
  [[nodiscard]] std::optional<int> device() const { return device_; }

 private:
  void pack_into(std::byte* bytes, const ArgumentPlace& place, const Argument& argument);
  /// `slot` is where the result will be kept.
  std::uint64_t pack_pointer(const ArgumentPlace& place, const Argument& argument, void* slot);
  std::uint64_t pack_array(const ArgumentPlace& place, const Parameter& pointer,
                           const Array& array);
  void pack_table(const ArgumentPlace& place, Members members, void* slot);
  void pack_view(std::byte* bytes, const ArgumentPlace& place, const ShapedArray& view);
  std::uint64_t pack_untyped(const ArgumentPlace& place, const Argument& argument);
  std::uint64_t locate(const ArgumentPlace& place, const Location& location);

  const Driver& driver_;
  ParameterArray<std::uint64_t> values_;
  ParameterArray<void*> addresses_;
  std::optional<int> device_;
  std::vector<AddressTable> tables_;
  LaunchMemory memory_;
};

void check_argument_count(const Signature& signature, std::size_t count);

}  // namespace cubinet::detail
