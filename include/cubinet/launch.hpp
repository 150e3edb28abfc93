// The shape and the arguments of one launch.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cubinet/dtype.hpp>
#include <optional>
#include <span>
#include <type_traits>
#include <variant>

namespace cubinet {

/// Wider than CUDA's `dim3`, so that a negative or huge extent is refused instead of wrapping.
struct Dim3 {
  constexpr Dim3() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Dim3(X x_extent, Y y_extent = 1, Z z_extent = 1)
      : x(static_cast<std::int64_t>(x_extent)),
        y(static_cast<std::int64_t>(y_extent)),
        z(static_cast<std::int64_t>(z_extent)) {}

  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;
};

struct Launch {
  Dim3 grid{};
  Dim3 block{};
  std::int64_t shared_mem = 0;  ///< dynamic shared memory, in bytes
  void* stream = nullptr;       ///< a `cudaStream_t`
  std::optional<Dim3> cluster{};
  bool cooperative = false;
  /// Lets it start before the kernel ahead of it has finished, from sm_90 on. It must then run
  /// `griddepcontrol.wait` before it touches what that kernel uses.
  bool overlap = false;
};

/// Typed memory, for a pointer parameter.
struct Array {
  const void* data = nullptr;
  DType dtype = DType::any;
  bool read_only = false;
  bool contiguous = true;
  std::optional<int> device{};  ///< if not given, the driver is asked where `data` lives
};

/// An array with its shape, for a `cubinet::View` or a packed accessor. Strides count elements.
struct ShapedArray {
  Array array;
  std::span<const std::int64_t> sizes;
  std::span<const std::int64_t> strides;
  std::size_t item_size = 0;  ///< if the dtype does not say
};

struct Argument;

/// The members of a struct or a vector type, or the arrays for a `T**`.
struct Members {
  const Argument* first = nullptr;
  std::size_t count = 0;
};

/// An address, for a pointer parameter, passed with no checks.
struct Pointer {
  const void* address = nullptr;
  std::optional<int> device{};
};

/// The element type of a C++ type. Specialise it for a half type of your own.
template <class T>
inline constexpr DType dtype_of = [] {
  if constexpr (std::is_same_v<T, bool>) {
    return DType::boolean;
  } else if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, char>) {
    const unsigned code = std::is_floating_point_v<T> ? 2 : std::is_unsigned_v<T> ? 1 : 0;
    return static_cast<DType>(code << 8U | sizeof(T) * 8);
  } else {
    return DType::any;
  }
}();

/// One argument, not yet converted to its parameter's type. It refers to a struct, never copies it.
struct Argument {
  using Bytes = std::span<const std::byte>;

  Argument() = default;
  Argument(std::nullptr_t) {}
  Argument(Pointer pointer) : value(pointer) {}
  Argument(Array array) : value(array) {}
  Argument(Bytes bytes) : value(bytes) {}
  Argument(const ShapedArray& array) : value(&array) {}
  Argument(Members members) : value(members) {}

  template <class T>
    requires std::is_trivially_copyable_v<T>
  Argument(const T& given) {
    if constexpr (std::is_pointer_v<T>) {
      using Target = std::remove_pointer_t<T>;
      value = Array{given, dtype_of<std::remove_cv_t<Target>>, std::is_const_v<Target>};
    } else if constexpr (std::is_enum_v<T>) {
      *this = Argument(static_cast<std::underlying_type_t<T>>(given));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<double>(given);
    } else if constexpr (std::is_unsigned_v<T>) {
      value = static_cast<std::uint64_t>(given);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<std::int64_t>(given);
    } else {
      value = Bytes(std::as_bytes(std::span(&given, 1)));
    }
  }

  std::variant<Pointer, Array, std::int64_t, std::uint64_t, double, Bytes, const ShapedArray*,
               Members>
      value;
};

}  // namespace cubinet
