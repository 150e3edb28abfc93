#include "python_bindings/src/unboxed_operator.hpp"

#ifdef CUBINET_HAS_LIBFFI

#include <ffi.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <forward_list>

#include "python_bindings/src/tensors.hpp"
#include "runtime/host/tensor_records.hpp"

namespace cubinet::python {
namespace {

using cubinet_abi::Int;
constexpr std::size_t most_slots = 14;

/// A `c10::Scalar` that is a double or an integer, and then the flag of an optional one.
struct alignas(16) ScalarWords {
  Int is_integer, padding, bits, imaginary, is_set;
};

/// What every call needs of torch.
struct Support {
  PyObject* (*wrap)(const void* tensor) = nullptr;
  int (*destroy)(Int* tensor) = nullptr;
  void (*raise)(const std::exception_ptr&) = nullptr;

  /// No name tells the layout of a scalar or a device, so each is tried.
  bool bind(const detail::SharedLibrary& library) {
    ScalarWords (*negate)(const ScalarWords*) = nullptr;
    void (*make_device)(Int*, const std::string&) = nullptr;
    if (!library.bind(wrap, "_Z16THPVariable_WrapRKN2at10TensorBaseE") ||
        !library.bind(destroy, "aoti_torch_delete_tensor_object") ||
        !library.bind(
            raise,
            "_ZN5torch29translate_exception_to_pythonERKNSt15__exception_ptr13exception_ptrE") ||
        !library.bind(negate, "_ZNK3c106ScalarngEv") ||
        !library.bind(make_device,
                      "_ZN3c106DeviceC1ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"))
      return false;
    const ScalarWords integer{1, 0, 5, 0, 0};
    const ScalarWords real{0, 0, std::bit_cast<Int>(0.5), 0, 0};
    Int device = 0;
    make_device(&device, "cuda:5");
    return negate(&integer).bits == -5 && negate(&real).bits == std::bit_cast<Int>(-0.5) &&
           device == 0x0501;
  }
};
Support support;

/// What C passes in the same way as the C++ type of that letter.
ffi_type* passed_as(char letter) {
  static std::array<ffi_type*, 4> words{&ffi_type_sint64, &ffi_type_sint64, &ffi_type_sint64};
  static ffi_type three_words{0, 0, FFI_TYPE_STRUCT, words.data()};
  static ffi_type two_words{0, 0, FFI_TYPE_STRUCT, &words[1]};
  switch (letter) {
    case 'f': return &ffi_type_double;
    case 'I':
    case 'L':
    case 'j': return &two_words;
    case 'J': return &three_words;
    default: return &ffi_type_sint64;
  }
}

/// One call's arguments.
class UnboxedCall {  // NOLINT(cppcoreguidelines-pro-type-member-init): it is filled as it is used
 public:
  /// Returns false if the value has no such form.
  bool add(char letter, const Value& value) {
    const bool is_set = value.kind != Kind::none;
    switch (letter) {
      case 'T':
      case 't': {
        const auto handle = is_set ? handle_of(value) : 0;
        return handle && (*handle != 0 || letter == 't') && by_address({*handle, *handle != 0});
      }
      case 'L': return add_tensors(value);
      case 'S':
      case 's':
        if (!is_set) return letter == 's' && by_address({0, 0, 0, 0, 0});
        return (value.kind == Kind::integer || value.kind == Kind::real) &&
               by_address({value.kind == Kind::integer, 0, value.integer, 0, 1});
      case 'f': return value.kind == Kind::real && by_value({std::bit_cast<Int>(value.real)});
      case 'i': return is_whole(value) && by_value({value.integer});
      case 'j': return (!is_set || is_whole(value)) && by_value({value.integer, is_set});
      case 'y':
      case 'z':
        return (is_set ? is_whole(value) && is_plain(value.integer) : letter == 'z') &&
               by_address({value.integer, is_set});
      case 'I': return has_plain_sizes(value) && by_value({value.integer, value.count});
      case 'J':
        return (!is_set || has_plain_sizes(value)) &&
               by_value({value.integer, value.count, is_set});
      case 'e': return (!is_set || is_whole(value)) && add_small(is_set ? value.integer : -1);
      case 'D':
        return is_set ? value.kind == Kind::device && add_device(value.count, value.integer)
                      : add_device(-1, -1);
      default: return value.kind == Kind::options && add_option(letter, value);
    }
  }

  bool by_value(std::initializer_list<Int> words) {
    arguments_[count_++] = store(words);
    return true;
  }

  void* run(ffi_cif& prototype, void* function) {
    void* result = nullptr;
    ffi_call(&prototype, reinterpret_cast<void (*)()>(function), static_cast<void*>(&result),
             arguments_.data());
    return result;
  }

 private:
  static bool is_whole(const Value& value) {
    return value.kind == Kind::integer || value.kind == Kind::boolean ||
           (value.kind == Kind::dtype && value.integer != cubinet_abi::undefined_dtype) ||
           value.kind == Kind::layout || value.kind == Kind::memory_format;
  }
  /// A `SymInt` takes the most negative numbers for pointers.
  static bool is_plain(Int number) { return number > -(Int{1} << 62); }
  static bool has_plain_sizes(const Value& value) {
    return value.kind == Kind::integers &&
           std::all_of(static_cast<const Int*>(value.pointer),
                       static_cast<const Int*>(value.pointer) + value.count, is_plain);
  }

  /// 0 for an undefined tensor.
  static std::optional<Int> handle_of(const cubinet_abi::TensorRecord* record) {
    auto* object = static_cast<PyObject*>(detail::host::TensorRecords::object_of(record));
    if (object == nullptr) return 0;
    if (tensor_type(object).libtorch == nullptr) return std::nullopt;
    return reinterpret_cast<Int>(*Libtorch::handle_in(object));
  }
  static std::optional<Int> handle_of(const Value& value) {
    return value.kind == Kind::tensor ? handle_of(value.tensor) : std::nullopt;
  }

  bool add_tensors(const Value& value) {
    if (value.kind != Kind::tensors) return false;
    auto& handles = lists_.emplace_front();
    for (Int i = 0; i < value.count; ++i) {
      const auto* records = static_cast<const cubinet_abi::TensorRecord* const*>(value.pointer);
      if (handles.emplace_back(handle_of(records[i]).value_or(0)) == 0) return false;
    }
    return by_value({reinterpret_cast<Int>(handles.data()), value.count});
  }

  /// An optional of one byte, which is empty if it is negative.
  bool add_small(Int number) { return by_value({number < 0 ? 0 : number | 0x100}); }

  /// Python must be the one to start CUDA, and to refuse a device that has no name there.
  bool add_device(Int type, Int index) {
    if (type > 1 || (type == 1 && !was_torch_seen_on_gpu())) return false;
    return by_value({type < 0 ? 0 : type | (index & 0xff) << 8 | 0x10000});
  }

  bool add_option(char field, const Value& value) {
    const auto& options = *static_cast<const cubinet_abi::Options*>(value.pointer);
    if (options.requires_grad > 0 || options.memory_format >= 0 ||
        options.dtype == cubinet_abi::undefined_dtype)
      return false;
    if (field == '3') return add_device(options.device_type, options.device_index);
    return add_small(field == '1'   ? options.dtype
                     : field == '2' ? value.count - 1
                                    : options.pinned);
  }

  Int* store(std::initializer_list<Int> words) {
    Int* cell = cells_[used_cells_++].data();
    std::ranges::copy(words, cell);
    return cell;
  }
  bool by_address(std::initializer_list<Int> words) {
    return by_value({reinterpret_cast<Int>(store(words))});
  }

  alignas(ScalarWords) std::array<std::array<Int, 6>, 2 * most_slots + 1> cells_;
  std::size_t used_cells_ = 0;
  std::array<void*, most_slots + 1> arguments_;
  std::size_t count_ = 0;
  std::forward_list<std::vector<Int>> lists_;
};

}  // namespace

struct UnboxedOperator::Prototype {
  std::vector<ffi_type*> types;
  ffi_cif prepared{};  // NOLINT(bugprone-invalid-enum-default-initialization): libffi fills it
};

std::optional<UnboxedOperator> UnboxedOperator::find(const std::string& import) {
  const auto& library = torch_library();
  static const bool is_supported = library && support.bind(*library);
  if (!library || !is_supported) return std::nullopt;
  const nb::object plan = package_attribute("_torch.operators", "plan_unboxed")(import);
  if (plan.is_none()) return std::nullopt;
  UnboxedOperator found;
  std::string symbol;
  std::tie(symbol, found.returns_reference_, found.slots_) =
      nb::cast<std::tuple<std::string, bool, decltype(slots_)>>(plan);
  found.function_ = library->find(symbol.c_str());
  if (found.function_ == nullptr || found.slots_.size() > most_slots) return std::nullopt;
  found.prototype_ = std::make_shared<Prototype>();
  auto& [types, prepared] = *found.prototype_;
  if (!found.returns_reference_) types.push_back(&ffi_type_pointer);
  for (const auto& [letter, index] : found.slots_) types.push_back(passed_as(letter));
  if (ffi_prep_cif(&prepared, FFI_DEFAULT_ABI, types.size(), &ffi_type_pointer, types.data()) !=
      FFI_OK)
    return std::nullopt;
  return found;
}

nb::object UnboxedOperator::operator()(const Value* arguments) const {
  static constexpr Value none{Kind::none, 0, {0}};
  UnboxedCall call;
  // Where a tensor is returned, the caller first says where to put it.
  std::unique_ptr<Int, int (*)(Int*)> result(nullptr, support.destroy);
  auto room = returns_reference_ ? nullptr : std::make_unique<Int>();
  if (room) call.by_value({reinterpret_cast<Int>(room.get())});
  for (const auto& [letter, index] : slots_) {
    if (!call.add(letter, index < 0 ? none : arguments[index])) return {};
  }
  try {
    const void* tensor = call.run(prototype_->prepared, function_);
    result.reset(room.release());
    if (PyObject* wrapped = support.wrap(tensor)) return nb::steal(wrapped);
  } catch (...) {
    support.raise(std::current_exception());
  }
  throw nb::python_error();
}

}  // namespace cubinet::python

#else

namespace cubinet::python {

std::optional<UnboxedOperator> UnboxedOperator::find(const std::string&) { return std::nullopt; }
nb::object UnboxedOperator::operator()(const Value*) const { return {}; }

}  // namespace cubinet::python

#endif
