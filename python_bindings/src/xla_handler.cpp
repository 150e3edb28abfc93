// Launches kernels for XLA, on its threads and without the GIL. See cubinet/_jax/operators.py.
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <xla/ffi/api/c_api.h>

#include "python_bindings/src/argument_reader.hpp"
#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/kernel_object.hpp"
#include "python_bindings/src/launch_call.hpp"
#include "runtime/base/digest.hpp"
#include "runtime/base/dtypes.hpp"

namespace cubinet::python {
namespace {

/// For each of XLA's buffers, inputs first: its parameter's index, its dtype and its sizes.
using BufferList = std::vector<std::tuple<std::size_t, std::string, std::vector<std::int64_t>>>;

/// All of a launch but its buffers' addresses. It is never freed, since XLA may keep a program that
/// uses it for any time.
class XlaLaunch {
 public:
  /// `values` has None in each buffer's place. Throws what a launch would for its arguments.
  XlaLaunch(nb::object kernel, nb::tuple values, const BufferList& buffers, const nb::dict& shape)
      : object_(std::move(kernel)),
        kernel_(kernel_in(object_)),
        values_(std::move(values)),
        shape_(read_launch(shape)),
        reader_(kernel_.info().signature, items_of(values_), nullptr) {
    for (const auto& [index, dtype, sizes] : buffers) {
      Slot& slot = slots_.emplace_back(Slot{index, detail::dtype_named(dtype).dtype, {sizes, {}}});
      slot.shape.fill_contiguous_strides();
    }
    with_arguments([](std::size_t) { return nullptr; },
                   [&](std::span<const Argument> arguments) {
                     const detail::PackedArguments checked(kernel_.info().signature, arguments,
                                                           engine()->driver());
                   });
  }

  void run(const XLA_FFI_CallFrame& frame, void* stream) {
    const auto inputs = static_cast<std::size_t>(frame.args.size);
    if (inputs + static_cast<std::size_t>(frame.rets.size) != slots_.size())
      throw ArgumentError("XLA called a kernel with another number of arrays than was traced.");
    const auto address_of = [&](std::size_t i) -> const void* {
      const auto& buffer = *static_cast<const XLA_FFI_Buffer*>(
          i < inputs ? frame.args.args[i] : frame.rets.rets[i - inputs]);
      const auto& sizes = slots_[i].shape.sizes;
      if (!std::ranges::equal(sizes, std::span(buffer.dims, buffer.rank)))
        throw ArgumentError("XLA called a kernel with other shapes than were traced.");
      return std::ranges::count(sizes, 0) == 0 ? buffer.data : nullptr;
    };
    Launch shape = shape_;
    shape.stream = stream;
    with_arguments(address_of, [&](std::span<const Argument> arguments) {
      kernel_.launch(shape, arguments, std::nullopt, true);
    });
  }

 private:
  struct Slot {
    std::size_t index;
    DType dtype;
    TensorShape shape;
  };

  template <class AddressOf, class Use>
  void with_arguments(AddressOf address_of, Use use) {
    std::vector<Argument> arguments(reader_.arguments().begin(), reader_.arguments().end());
    std::vector<ShapedArray> arrays(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const auto& [index, dtype, shape] = slots_[i];
      arguments.at(index) = arrays[i] = {{address_of(i), dtype}, shape.sizes, shape.strides};
    }
    use(arguments);
  }

  nb::object object_;
  detail::LoadedKernel& kernel_;
  nb::tuple values_;
  Launch shape_;
  ArgumentReader reader_;
  std::vector<Slot> slots_;
};

struct XlaLaunches {
  std::mutex mutex;
  std::map<std::int64_t, XlaLaunch*> by_number;
};

XlaLaunches& xla_launches() {
  static auto& all = *new XlaLaunches();
  return all;
}

/// Its number comes from its contents, so that JAX's own cache of programs hits in a later process.
std::int64_t plan_for_xla(nb::object kernel, nb::tuple values, const BufferList& buffers,
                          const nb::dict& shape, const nb::bytes& description) {
  const detail::LoadedKernel& loaded = kernel_in(kernel);
  const std::string digest = detail::digest_of(
      {loaded.binary().cubin, loaded.info().symbol, {description.c_str(), description.size()}});
  auto* launch = new XlaLaunch(std::move(kernel), std::move(values), buffers, shape);
  auto number = detail::leading_number<std::int64_t>(digest.substr(0, 15), 16).value_or(0);
  const std::lock_guard lock(xla_launches().mutex);
  while (!xla_launches().by_number.try_emplace(number, launch).second) ++number;
  return number;
}

XlaLaunch& launch_of(const XLA_FFI_CallFrame& frame) {
  const std::lock_guard lock(xla_launches().mutex);
  const auto& all = xla_launches().by_number;
  const auto* number =
      frame.attrs.size == 1 ? static_cast<const XLA_FFI_Scalar*>(frame.attrs.attrs[0]) : nullptr;
  const auto found =
      number != nullptr ? all.find(*static_cast<const std::int64_t*>(number->value)) : all.end();
  if (found == all.end())
    throw ArgumentError("this program was traced in another process.\nTrace it again in this one.");
  return *found->second;
}

/// The default one on a platform that has none.
void* stream_of(const XLA_FFI_CallFrame& frame) {
  XLA_FFI_Stream_Get_Args query{XLA_FFI_Stream_Get_Args_STRUCT_SIZE, nullptr, frame.ctx, nullptr};
  XLA_FFI_Error_Destroy_Args failure{XLA_FFI_Error_Destroy_Args_STRUCT_SIZE, nullptr,
                                     frame.api->XLA_FFI_Stream_Get(&query)};
  if (failure.error != nullptr) frame.api->XLA_FFI_Error_Destroy(&failure);
  return query.stream;
}

XLA_FFI_Error* handle_xla_call(const XLA_FFI_CallFrame* frame) noexcept try {
  XLA_FFI_Extension_Base* extension = frame->extension_start;
  if (extension != nullptr && extension->type == XLA_FFI_Extension_Metadata) {
    // What we use is the same in versions 0.1 to 0.6, whichever header this was built with.
    constexpr int latest_minor_version = 6;
    auto& metadata = *reinterpret_cast<XLA_FFI_Metadata_Extension*>(extension)->metadata;
    metadata.api_version = {XLA_FFI_Api_Version_STRUCT_SIZE, nullptr, XLA_FFI_API_MAJOR,
                            std::min(frame->api->api_version.minor_version, latest_minor_version)};
    metadata.traits = 0;
  } else {
    launch_of(*frame).run(*frame, stream_of(*frame));
  }
  return nullptr;
} catch (const std::exception& error) {
  XLA_FFI_Error_Create_Args failure{XLA_FFI_Error_Create_Args_STRUCT_SIZE, nullptr, error.what(),
                                    XLA_FFI_Error_Code_INVALID_ARGUMENT};
  return frame->api->XLA_FFI_Error_Create(&failure);
}

}  // namespace

void bind_xla(nb::module_& module) {
  module.def("plan_for_xla", plan_for_xla);
  module.def("xla_handler", [] { return nb::capsule(reinterpret_cast<void*>(handle_xla_call)); });
}

}  // namespace cubinet::python
