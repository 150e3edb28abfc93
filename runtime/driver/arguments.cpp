#include "runtime/driver/arguments.hpp"

#include <bit>
#include <cstring>
#include <cubinet/errors.hpp>

#include "runtime/base/dtypes.hpp"
#include "runtime/base/small_floats.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

// A narrow value sits in the low bytes of its 64-bit slot.
static_assert(std::endian::native == std::endian::little);

using Kind = Parameter::Kind;
using Form = Parameter::Form;

[[noreturn]] void refuse_variant(const ArgumentPlace& place, const Argument& argument) {
  constexpr std::array kinds{"a pointer", "an array", "an integer", "an integer",
                             "a float",   "a struct", "an array",   "a list"};
  place.refuse_kind(kinds.at(argument.value.index()));
}

/// A complex array is also pairs of reals, as `float2*` and `cuComplex*` see it.
bool dtype_fits(const Parameter& parameter, DType given) {
  if (parameter.dtype == given || parameter.dtype == DType::any || given == DType::any) return true;
  return code_of(given) == DTypeCode::complex && parameter.alignment * 8 == bits_of(given) &&
         parameter.dtype == make_dtype(DTypeCode::floating, bits_of(given) / 2);
}

std::uint64_t pack_integer(const ArgumentPlace& place, DType dtype, const Argument& argument) {
  const bool is_signed = code_of(dtype) == DTypeCode::signed_integer;
  const std::uint64_t most =
      dtype == DType::boolean ? 1 : ~0ULL >> (64 - bits_of(dtype) + (is_signed ? 1 : 0));
  const std::int64_t least = is_signed ? -static_cast<std::int64_t>(most) - 1 : 0;
  const auto checked = [&](auto value) {
    if (std::cmp_less(value, least) || std::cmp_greater(value, most)) [[unlikely]] {
      place.refuse(
          concat("is ", value, ", which is out of range.\nIt must be from ", least, " to ", most));
    }
    return static_cast<std::uint64_t>(value);
  };
  if (const auto* value = std::get_if<std::int64_t>(&argument.value)) return checked(*value);
  if (const auto* value = std::get_if<std::uint64_t>(&argument.value)) return checked(*value);
  refuse_variant(place, argument);
}

std::uint64_t pack_real(const ArgumentPlace& place, DType dtype, const Argument& argument) {
  const double value = std::visit(
      [&]<class Given>(const Given& given) -> double {
        if constexpr (std::is_arithmetic_v<Given>) {
          return static_cast<double>(given);
        } else {
          refuse_variant(place, argument);
        }
      },
      argument.value);
  switch (dtype) {
    case DType::float16: return Float16::from_double(value);
    case DType::bfloat16: return BFloat16::from_double(value);
    case DType::float32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    default: return std::bit_cast<std::uint64_t>(value);
  }
}

std::uint64_t pack_scalar(const ArgumentPlace& place, const Argument& argument) {
  const DType dtype = place.parameter.dtype;
  return (is_integer(dtype) ? pack_integer : pack_real)(place, dtype, argument);
}

const Array* array_in(const Argument& argument) {
  if (const auto* array = std::get_if<Array>(&argument.value)) [[likely]]
    return array;
  const auto* const* shaped = std::get_if<const ShapedArray*>(&argument.value);
  return shaped != nullptr ? &(*shaped)->array : nullptr;
}

}  // namespace

PackedArguments::PackedArguments(const Signature& signature, std::span<const Argument> arguments,
                                 const Driver& driver)
    : driver_(driver), values_(arguments.size()), addresses_(arguments.size()) {
  check_argument_count(signature, arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ArgumentPlace place(signature, i);
    addresses_[i] = &values_[i];
    switch (place.parameter.kind) {
      case Kind::pointer: values_[i] = pack_pointer(place, arguments[i], &values_[i]); break;
      case Kind::scalar: values_[i] = pack_scalar(place, arguments[i]); break;
      case Kind::structure: {
        std::byte* bytes = memory_.allocate<std::byte>(place.parameter.size).data();
        pack_into(bytes, place, arguments[i]);
        addresses_[i] = bytes;
      }
    }
  }
}

void PackedArguments::pack_into(std::byte* bytes, const ArgumentPlace& place,
                                const Argument& argument) {
  const Parameter& parameter = place.parameter;
  const auto store = [&](std::uint64_t word) { std::memcpy(bytes, &word, parameter.size); };
  if (parameter.kind == Kind::pointer) return store(pack_pointer(place, argument, bytes));
  if (parameter.kind == Kind::scalar) return store(pack_scalar(place, argument));
  if (const auto* given = std::get_if<Argument::Bytes>(&argument.value)) {
    if (given->size() != parameter.size) {
      place.refuse(concat("has ", given->size(), " bytes.\nPass exactly ", parameter.size,
                          ", padding included"));
    }
    std::ranges::copy(*given, bytes);
  } else if (parameter.form == Form::untyped) {
    store(pack_untyped(place, argument));
  } else if (parameter.form == Form::view) {
    const auto* pointer = std::get_if<Pointer>(&argument.value);
    if (pointer != nullptr && pointer->address == nullptr) return;
    const auto* const* view = std::get_if<const ShapedArray*>(&argument.value);
    if (view == nullptr) refuse_variant(place, argument);
    pack_view(bytes, place, **view);
  } else if (const auto* members = std::get_if<Members>(&argument.value)) {
    place.check_member_count(members->count);
    for (std::size_t i = 0; i < members->count; ++i) {
      const ArgumentPlace member = place.member(i);
      pack_into(bytes + member.offset(), member, members->first[i]);
    }
  } else if (parameter.form == Form::array && place.member_count() == 1) {
    pack_into(bytes, place.member(0), argument);
  } else {
    refuse_variant(place, argument);
  }
}

std::uint64_t PackedArguments::pack_pointer(const ArgumentPlace& place, const Argument& argument,
                                            void* slot) {
  if (const Array* array = array_in(argument)) [[likely]] {
    const std::uint64_t address = pack_array(place, place.parameter, *array);
    if (!array->contiguous) [[unlikely]] {
      place.refuse(
          "is not contiguous.\nPass a contiguous copy, declare the parameter as a cubinet::View, "
          "or wrap it in cubinet.Strided if the kernel follows its strides");
    }
    return address;
  }
  if (const auto* pointer = std::get_if<Pointer>(&argument.value))
    return locate(place, {cuda::address_of(pointer->address), pointer->device});
  const auto* members = std::get_if<Members>(&argument.value);
  if (members == nullptr || place.parameter.members.empty()) refuse_variant(place, argument);
  pack_table(place, *members, slot);
  return 0;
}

std::uint64_t PackedArguments::pack_array(const ArgumentPlace& place, const Parameter& pointer,
                                          const Array& array) {
  const auto refuse = [&](const auto&... parts) { place.refuse(concat(parts...)); };
  std::optional<Location> location = Location{cuda::address_of(array.data), array.device};
  if (!array.device && array.data != nullptr) location = driver_.locate(array.data);
  if (!location) [[unlikely]]
    place.refuse("is in pageable CPU memory.\nMove it to the GPU, or pin it");
  if (!dtype_fits(pointer, array.dtype)) [[unlikely]] {
    if (contains(place.parameter.type, "long") && bits_of(pointer.dtype) == 32 &&
        array.dtype == make_dtype(code_of(pointer.dtype), 64) && &pointer == &place.parameter) {
      refuse("has dtype ", describe(array.dtype).name,
             ", and long has 32 bits on Windows.\nDeclare the parameter with ",
             describe(array.dtype).cuda_type);
    }
    refuse(
        "has dtype ", describe(array.dtype).name, ".\nConvert it to ", describe(pointer.dtype).name,
        &pointer == &place.parameter ? ", or wrap it in cubinet.Pointer to pass it unchecked" : "");
  }
  if (array.read_only && !pointer.read_only) [[unlikely]]
    refuse("is read-only.\nPass a writable array, or declare the parameter const");
  if ((location->address & (pointer.alignment - 1)) != 0) [[unlikely]] {
    refuse("is not aligned to ", pointer.alignment,
           " bytes.\nPass a copy, or a slice that starts at such a multiple");
  }
  return locate(place, *location);
}

void PackedArguments::pack_table(const ArgumentPlace& place, Members members, void* slot) {
  if (members.count == 0) return;
  const auto addresses = memory_.allocate<cuda::Address>(members.count);
  for (std::size_t i = 0; i < members.count; ++i)
    addresses[i] = pack_pointer(place.member(i), members.first[i], &addresses[i]);
  tables_.push_back({addresses, slot});
}

void PackedArguments::pack_view(std::byte* bytes, const ArgumentPlace& place,
                                const ShapedArray& view) {
  const Parameter& pointer = place.parameter.members.at(0);
  const Parameter& sizes = place.parameter.members.at(1);
  const Parameter& index = sizes.members.at(0);
  const std::size_t rank = sizes.size / index.size;
  if (view.sizes.size() != rank || view.strides.size() != rank) {
    place.refuse(concat("has ", view.sizes.size(), " dimensions.\nReshape it to have ", rank));
  }
  const std::uint64_t address = pack_array(place, pointer, view.array);
  // Strides count the tensor's elements, which `float4` or a struct would step over wrongly.
  const std::size_t item_size =
      view.item_size != 0 ? view.item_size : bits_of(view.array.dtype) / 8;
  if (item_size != pointer.size && view.array.dtype != DType::any) {
    place.refuse(concat("has elements of ", item_size, " bytes, and the view's have ", pointer.size,
                        ".\nDeclare the view with the tensor's own type"));
  }
  std::memcpy(bytes, &address, sizeof address);
  const auto most = static_cast<std::int64_t>(~0ULL >> (65 - 8 * index.size));
  const bool is_signed = code_of(index.dtype) == DTypeCode::signed_integer;
  std::int64_t reach = 0;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::int64_t size = view.sizes[axis];
    const std::int64_t stride = view.strides[axis];
    reach += std::max<std::int64_t>(size - 1, 0) * std::abs(stride);
    if (size > most || reach > most || (stride < 0 && !is_signed)) {
      place.refuse(concat("cannot be indexed with ", describe(index.dtype).name,
                          ".\nDeclare the parameter with signed indices of 64 bits"));
    }
    std::memcpy(bytes + sizes.offset + axis * index.size, &size, index.size);
    std::memcpy(bytes + sizes.offset + (rank + axis) * index.size, &stride, index.size);
  }
}

/// The value says what the type is.
std::uint64_t PackedArguments::pack_untyped(const ArgumentPlace& place, const Argument& argument) {
  const auto bits = static_cast<unsigned>(place.parameter.size * 8);
  if (std::holds_alternative<double>(argument.value)) {
    if (bits < 32 || place.parameter.dtype != DType::any) refuse_variant(place, argument);
    return pack_real(place, make_dtype(DTypeCode::floating, bits), argument);
  }
  const auto* integer = std::get_if<std::int64_t>(&argument.value);
  if (integer != nullptr || std::holds_alternative<std::uint64_t>(argument.value) || bits != 64) {
    const bool is_negative = integer != nullptr && *integer < 0;
    const auto code = is_negative ? DTypeCode::signed_integer : DTypeCode::unsigned_integer;
    return pack_integer(place, make_dtype(code, bits), argument);
  }
  const Array* array = array_in(argument);
  if (array == nullptr) return pack_pointer(place, argument, nullptr);
  return pack_pointer(
      place, Array{array->data, DType::any, false, array->contiguous, array->device}, nullptr);
}

std::uint64_t PackedArguments::locate(const ArgumentPlace& place, const Location& location) {
  if (location.device && device_ && *location.device != *device_) [[unlikely]] {
    place.refuse(concat("is on GPU ", *location.device, ", but an earlier one is on GPU ", *device_,
                        ".\nMove them to one GPU"));
  }
  if (location.device) device_ = location.device;
  return location.address;
}

void check_argument_count(const Signature& signature, std::size_t count) {
  if (count == signature.parameters.size()) [[likely]]
    return;
  throw ArgumentError(concat(signature.name, " takes ", signature.parameters.size(),
                             " arguments, but got ", count, ".\nIts signature is ",
                             signature.to_string()));
}

}  // namespace cubinet::detail
