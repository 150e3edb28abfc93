// The native functions through which host code reaches its embedder and its framework.
#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {

using cubinet_abi::Value;

bool is_an_operator(std::string_view import) {
  return import.starts_with("cubinet_atenJ") || import.starts_with("cubinet_torchJ");
}

Value* call_operator(const cubinet_abi::Import* import, const Value* arguments,
                     const char* result_type) {
  return Visit(import).run<Value*>([&](Invocation& call) {
    return call.call_operator(*static_cast<const BoundImport*>(import->context), arguments,
                              result_type);
  });
}

NativeTable embedder_natives() {
  using Call = Invocation&;
  return {
      {"cubinet_change_lock", [] { return reinterpret_cast<void*>(change_lock); }},
      {"cubinet_restore_lock", [] { return reinterpret_cast<void*>(restore_lock); }},
      {"cubinet_environment",
       [] {
         return reinterpret_cast<void*>(
             +[](const cubinet_abi::Import*, const char* name) { return raw_environment(name); });
       }},
      {"cubinet_follow_threads",
       [] {
         return reinterpret_cast<void*>(+[](const cubinet_abi::Import* import) {
           static_cast<const BoundImport*>(import->context)
               ->extension.library.follow_the_frameworks_threads();
         });
       }},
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

}  // namespace cubinet::detail::host
