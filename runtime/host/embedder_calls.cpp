// The native functions through which host code reaches its embedder and its framework.
#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {
namespace {

using cubinet_abi::Value;

void run_operator(Machine& machine, const Function& import, const CallSite& site, Frame frame) {
  const Value* result = static_cast<Invocation&>(machine).call_operator(
      import, read<const Value*>(frame, site.arguments[0].offset),
      read<const char*>(frame, site.arguments[1].offset));
  if (site.result.size != 0) set_register(frame, site.result.offset, result);
}

Value* run_operator_directly(const cubinet_abi::Import* import, const Value* arguments,
                             const char* result_type) {
  return Visit(import).run<Value*>([&](Invocation& call) {
    return call.call_operator(static_cast<const BoundImport*>(import->context)->function, arguments,
                              result_type);
  });
}

}  // namespace

NativeTable embedder_natives() {
  using Call = Invocation&;
  return {
      {"cubinet_push", native<[](Call call, const Value* values, std::size_t count) {
         call.push_values({values, count});
       }>},
      {"cubinet_defer_error", native<[](Call call) {
         if (!call.deferred_error) call.deferred_error = std::current_exception();
       }>},
      {"cubinet_keep", native<[](Call call) { return call.keep(); }>},
      {"cubinet_request", native<[](Call call, cubinet_abi::Request name, const char* result_type) {
         return call.ask(name, result_type, SIZE_MAX);
       }>},
      {"cubinet_request_of",
       native<[](Call call, cubinet_abi::Request name, const char* result_type, std::size_t count) {
         return call.ask(name, result_type, count);
       }>},
      {"cubinet_release_tensor",
       native<[](Call call, TensorRecord* record) { call.extension.tensors.release(record); }>},
      {"cubinet_hold_again", native<[](Call call, TensorRecord* record) {
         call.extension.tensors.hold_unread(TensorRecords::object_of(record));
       }>},
      {"cubinet_read_tensor",
       native<[](Call call, TensorRecord* record) { call.extension.tensors.read(record); }>},
  };
}

std::optional<Native> find_operator_native(std::string_view name) {
  if (!name.starts_with("cubinet_atenJ") && !name.starts_with("cubinet_torchJ"))
    return std::nullopt;
  return Native{run_operator, 2, [] { return reinterpret_cast<void*>(run_operator_directly); }};
}

}  // namespace cubinet::detail::host
