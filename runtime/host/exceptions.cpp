#include "runtime/host/exceptions.hpp"

#include "runtime/base/text.hpp"
#include "runtime/host/invocation.hpp"
#include "runtime/vm/destructors.hpp"

namespace cubinet::detail::host {

Thrown::Thrown(const std::string& message, const std::string& class_names, void* its_object)
    : Raised(message, class_names.substr(0, class_names.find(' '))),
      classes(type == class_names ? concat(type, " c10::Error c10::", type) : class_names),
      object(its_object) {}

std::uint64_t Invocation::catch_at(const TryPoint& point, const vm::Activation* innermost) {
  Caught next{std::current_exception(), [&] {
                try {
                  throw;
                } catch (const Thrown& thrown) {
                  return thrown;
                } catch (...) {
                  return describe_embedders_error();
                }
              }()};
  if (const auto owner = vm::skipped_destructor(program(), innermost, point.activation, point.at)) {
    std::string message =
        concat("cubinet cannot catch this exception, since a destructor in ", *owner,
               " would be skipped: ", next.thrown.what(),
               "\nDeclare that object outside the try, or test for the failure beforehand.");
    vm::write_backtrace(innermost, [&](std::string_view text) { message += text; });
    throw UnsupportedError(message);
  }
  forget_pushed_values();
  // Its tensors are counted again when the call ends. Its memory is not taken back, since the
  // handler may hand that to the embedder.
  if (extension.failed_calls.empty()) extension.failed_calls.push_back(UINT64_MAX);
  while (caught.size() > point.note) caught.pop_back();
  Caught& kept = caught.emplace_back(std::move(next));
  kept.shown = {kept.thrown.classes.c_str(), kept.thrown.what(), kept.thrown.object};
  return cuda::address_of(&kept.shown);
}

NativeTable exception_natives() {
  using Call = Invocation&;
  using cubinet_abi::Exception;
  return {
      {"cubinet_raise", native<[](Call, const char* classes, const char* message) {
         throw Thrown(message, classes);
       }>},
      {"cubinet_throw", native<[](Call, const Exception* given) {
         throw Thrown(given->message, given->classes, given->object);
       }>},
      {"cubinet_rethrow", native<[](Call call) {
         if (call.caught.empty()) throw vm::Crash("host code has `throw;` outside any handler");
         std::rethrow_exception(call.caught.back().original);
       }>},
      {"cubinet_current_exception",
       native<[](Call call) { return call.caught.empty() ? nullptr : &call.caught.back().shown; }>},
      {"cubinet_enter_try", native<[](Call call, const void*) {
         call.enter_try(call.caught.size());
         return static_cast<Exception*>(nullptr);
       }>},
      {"cubinet_leave_try", native<[](Call call, bool has_thrown) {
         has_thrown ? call.caught.pop_back() : call.leave_try();
       }>},
      {"cubinet_in_destructor", native<[](Call) {}>},
      {"cubinet_add_cleanup", native<[](Call call, std::uint64_t function, std::uint64_t object) {
         call.add_cleanup(call.program().function_at(function), object);
       }>},
      {"cubinet_remove_cleanup",
       native<[](Call call, std::uint64_t object) { call.remove_cleanup(object); }>},
  };
}

}  // namespace cubinet::detail::host
