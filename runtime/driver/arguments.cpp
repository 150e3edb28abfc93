#include "runtime/driver/arguments.hpp"

#include <bit>
#include <cubinet/errors.hpp>

#include "runtime/base/dtypes.hpp"
#include "runtime/base/small_floats.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

// A narrow value sits in the low bytes of its 64-bit slot.
static_assert(std::endian::native == std::endian::little);

[[noreturn]] void refuse_variant(const Signature& signature, std::size_t index,
                                 const Argument& argument) {
  constexpr std::array kinds{"a pointer",  "an array", "an integer",
                             "an integer", "a float",  "a struct"};
  refuse_kind(signature, index, kinds.at(argument.value.index()));
}

/// A complex array is also pairs of reals, as `float2*` and `cuComplex*` see it.
bool dtype_fits(const Parameter& parameter, DType given) {
  if (parameter.dtype == given || parameter.dtype == DType::any || given == DType::any) return true;
  return code_of(given) == DTypeCode::complex && parameter.alignment * 8 == bits_of(given) &&
         parameter.dtype == make_dtype(DTypeCode::floating, bits_of(given) / 2);
}

std::uint64_t pack_integer(const Signature& signature, std::size_t index,
                           const Argument& argument) {
  const DType dtype = signature.parameters[index].dtype;
  const bool is_signed = code_of(dtype) == DTypeCode::signed_integer;
  const std::uint64_t most =
      dtype == DType::boolean ? 1 : ~0ULL >> (64 - bits_of(dtype) + (is_signed ? 1 : 0));
  const std::int64_t least = is_signed ? -static_cast<std::int64_t>(most) - 1 : 0;
  const auto checked = [&](auto value) {
    if (std::cmp_less(value, least) || std::cmp_greater(value, most)) [[unlikely]] {
      refuse_argument(
          signature, index,
          concat("is ", value, ", which is out of range.\nIt must be from ", least, " to ", most));
    }
    return static_cast<std::uint64_t>(value);
  };
  if (const auto* value = std::get_if<std::int64_t>(&argument.value)) return checked(*value);
  if (const auto* value = std::get_if<std::uint64_t>(&argument.value)) return checked(*value);
  refuse_variant(signature, index, argument);
}

std::uint64_t pack_real(const Signature& signature, std::size_t index, const Argument& argument) {
  const double value = std::visit(
      [&]<class Given>(const Given& given) -> double {
        if constexpr (std::is_arithmetic_v<Given>) {
          return static_cast<double>(given);
        } else {
          refuse_variant(signature, index, argument);
        }
      },
      argument.value);
  switch (signature.parameters[index].dtype) {
    case DType::float16: return Float16::from_double(value);
    case DType::bfloat16: return BFloat16::from_double(value);
    case DType::float32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    default: return std::bit_cast<std::uint64_t>(value);
  }
}

void* pack_structure(const Signature& signature, std::size_t index, const Argument& argument) {
  const auto* bytes = std::get_if<Argument::Bytes>(&argument.value);
  if (bytes == nullptr) refuse_variant(signature, index, argument);
  if (const std::size_t size = signature.parameters[index].size; bytes->size() != size) {
    refuse_argument(
        signature, index,
        concat("has ", bytes->size(), " bytes.\nPass exactly ", size, ", padding included"));
  }
  return const_cast<std::byte*>(bytes->data());
}

}  // namespace

PackedArguments::PackedArguments(const Signature& signature, std::span<const Argument> arguments,
                                 const Driver& driver)
    : values_(arguments.size()), addresses_(arguments.size()) {
  check_argument_count(signature, arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    addresses_[i] = &values_[i];
    switch (parameter.kind) {
      case Parameter::Kind::pointer:
        values_[i] = pack_pointer(signature, i, arguments[i], driver);
        break;
      case Parameter::Kind::structure:
        addresses_[i] = pack_structure(signature, i, arguments[i]);
        break;
      case Parameter::Kind::scalar:
        values_[i] =
            (is_integer(parameter.dtype) ? pack_integer : pack_real)(signature, i, arguments[i]);
    }
  }
}

std::uint64_t PackedArguments::pack_pointer(const Signature& signature, std::size_t index,
                                            const Argument& argument, const Driver& driver) {
  const auto refuse = [&](const auto&... parts) {
    refuse_argument(signature, index, concat(parts...));
  };
  const auto place = [&](const Location& location) {
    if (location.device && device_ && *location.device != *device_) [[unlikely]] {
      refuse("is on GPU ", *location.device, ", but an earlier one is on GPU ", *device_,
             ".\nMove them to one GPU");
    }
    if (location.device) device_ = location.device;
    return location.address;
  };
  if (const auto* pointer = std::get_if<Pointer>(&argument.value)) {
    return place({cuda::address_of(pointer->address), pointer->device});
  }
  const auto* array = std::get_if<Array>(&argument.value);
  if (array == nullptr) refuse_variant(signature, index, argument);

  const Parameter& parameter = signature.parameters[index];
  std::optional<Location> location = Location{cuda::address_of(array->data), array->device};
  if (!array->device && array->data != nullptr) location = driver.locate(array->data);
  if (!location) [[unlikely]] {
    refuse_argument(signature, index, "is in pageable CPU memory.\nMove it to the GPU, or pin it");
  }
  if (!dtype_fits(parameter, array->dtype)) [[unlikely]] {
    if (contains(parameter.type, "long") && bits_of(parameter.dtype) == 32 &&
        array->dtype == make_dtype(code_of(parameter.dtype), 64)) {
      refuse("has dtype ", describe(array->dtype).name,
             ", and long has 32 bits on Windows.\nDeclare the parameter with ",
             describe(array->dtype).cuda_type);
    }
    refuse("has dtype ", describe(array->dtype).name, ".\nConvert it to ",
           describe(parameter.dtype).name, ", or wrap it in cubinet.Pointer to pass it unchecked");
  }
  if (!array->contiguous) [[unlikely]] {
    refuse(
        "is not contiguous.\nPass a contiguous copy, or wrap it in cubinet.Pointer if the kernel "
        "follows its strides");
  }
  if (array->read_only && !parameter.read_only) [[unlikely]] {
    refuse("is read-only.\nPass a writable array, or declare the parameter const");
  }
  if ((location->address & (parameter.alignment - 1)) != 0) [[unlikely]] {
    refuse("is not aligned to ", parameter.alignment,
           " bytes.\nPass a copy, or a slice that starts at such a multiple");
  }
  return place(*location);
}

void check_argument_count(const Signature& signature, std::size_t count) {
  if (count == signature.parameters.size()) [[likely]]
    return;
  throw ArgumentError(concat(signature.name, " takes ", signature.parameters.size(),
                             " arguments, but got ", count, ".\nIts signature is ",
                             signature.to_string()));
}

void refuse_argument(const Signature& signature, std::size_t index, const std::string& complaint) {
  const Parameter& parameter = signature.parameters[index];
  throw ArgumentError(concat(signature.name, ": argument ", index + 1, " (", parameter.type,
                             parameter.name.empty() ? "" : " ", parameter.name, ") ", complaint,
                             '.'));
}

void refuse_kind(const Signature& signature, std::size_t index, const std::string& given) {
  const Parameter& parameter = signature.parameters[index];
  std::string wanted = is_integer(parameter.dtype) ? "an integer" : "a real number";
  if (parameter.kind == Parameter::Kind::pointer)
    wanted = "a CUDA tensor, None, or an address in cubinet.Pointer";
  if (parameter.kind == Parameter::Kind::structure)
    wanted = concat("a buffer of ", parameter.size, " bytes");
  refuse_argument(signature, index, concat("is ", given, ".\nPass ", wanted));
}

}  // namespace cubinet::detail
