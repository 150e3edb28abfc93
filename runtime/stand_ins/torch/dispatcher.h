// Calling an operator by its name, and the modes and guards that steer such calls.
#pragma once

#include <cubinet/bindings/held.h>

namespace c10 {

template <class Signature>
class TypedOperatorHandle;

class OperatorHandle {
 public:
  template <class Signature>
  TypedOperatorHandle<Signature> typed() const {
    return {*this};
  }
  __cubinet::Held __overload;
};

template <class Result, class... Parameters>
class TypedOperatorHandle<Result(Parameters...)> : public OperatorHandle {
 public:
  Result call(Parameters... values) const {
    if constexpr (std::is_reference_v<Result>) {  // it is one of the arguments
      const auto result =
          __cubinet::ask<at::Tensor>(__cubinet::calls::run_overload(), __overload, values...);
      const at::Tensor* found = nullptr;
      ((found = found ? found : same_tensor(values, result)), ...);
      TORCH_CHECK(found != nullptr, "the operator did not return one of its arguments");
      return const_cast<Result>(*found);
    } else {
      return __cubinet::ask<Result>(__cubinet::calls::run_overload(), __overload, values...);
    }
  }

 private:
  template <class Given>
  static const at::Tensor* same_tensor(const Given& given, const at::Tensor& tensor) {
    if constexpr (std::is_same_v<Given, at::Tensor>)
      return given.is_same(tensor) ? &given : nullptr;
    return nullptr;
  }
};

struct OperatorName {
  std::string name, overload_name;
};

struct Dispatcher {
  static Dispatcher& singleton() {
    static Dispatcher only;
    return only;
  }
  optional<OperatorHandle> findSchema(const OperatorName& wanted) const {
    const auto found = __cubinet::ask<optional<__cubinet::Held>>(__cubinet::calls::find_overload(),
                                                                 wanted.name, wanted.overload_name);
    return found ? optional<OperatorHandle>({*found}) : nullopt;
  }
  optional<OperatorHandle> findOp(const OperatorName& wanted) const { return findSchema(wanted); }
  OperatorHandle findSchemaOrThrow(const char* name, const char* overload) const {
    const auto found = findSchema({name, overload});
    TORCH_CHECK(found, "Could not find schema for ", name, ".", overload);
    return *found;
  }
};

struct InferenceMode : private __cubinet::Context {
  explicit InferenceMode(bool enabled = true)
      : Context(__cubinet::calls::enter_torch(), "inference_mode", enabled) {}
  static bool is_enabled() {
    return __cubinet::ask<bool>(__cubinet::calls::run_torch(), "is_inference_mode_enabled");
  }
};
struct GradMode {
  static bool is_enabled() {
    return __cubinet::ask<bool>(__cubinet::calls::run_torch(), "is_grad_enabled");
  }
  static void set_enabled(bool enabled) {
    __cubinet::ask<bool>(__cubinet::calls::exchange_grad_mode(), enabled);
  }
};

/// A range for torch's profiler. Its inputs are not recorded.
struct __Range : private __cubinet::Context {
  explicit __Range(const std::string& name) : Context(__cubinet::calls::record_range(), name) {}
};
#define RECORD_USER_SCOPE(name) const ::c10::__Range __cubinet_range(name);
#define RECORD_FUNCTION(name, ...) RECORD_USER_SCOPE(name)

namespace impl {
struct ExcludeDispatchKeyGuard : private __cubinet::Context {
  explicit ExcludeDispatchKeyGuard(DispatchKey key)
      : Context(__cubinet::calls::exclude_key(), __name_of(key)) {}
};
}  // namespace impl

}  // namespace c10

namespace at {

struct AutoDispatchBelowAutograd : private __cubinet::Context {
  AutoDispatchBelowAutograd()
      : Context(__cubinet::calls::enter_torch(), "_C._AutoDispatchBelowAutograd") {}
};
struct AutoDispatchBelowADInplaceOrView : private __cubinet::Context {
  AutoDispatchBelowADInplaceOrView() : Context(__cubinet::calls::go_below_views()) {}
};
struct AutoNonVariableTypeMode : AutoDispatchBelowADInplaceOrView {
  AutoNonVariableTypeMode(bool = true) {}
};

namespace autocast {
inline bool is_autocast_enabled(DeviceType type) {
  return __cubinet::ask<optional<ScalarType>>(__cubinet::calls::autocast_dtype(), type, true)
      .has_value();
}
inline ScalarType get_autocast_dtype(DeviceType type) {
  return __cubinet::ask<ScalarType>(__cubinet::calls::autocast_dtype(), type, false);
}
inline bool is_enabled() { return is_autocast_enabled(kCUDA); }
inline ScalarType get_autocast_gpu_dtype() { return get_autocast_dtype(kCUDA); }
inline ScalarType get_autocast_cpu_dtype() { return get_autocast_dtype(kCPU); }
inline ScalarType get_lower_precision_fp_from_device_type(DeviceType type) {
  return get_autocast_dtype(type);
}

inline bool is_eligible(const Tensor& tensor, DeviceType type = kCUDA) {
  return tensor.defined() && tensor.device().type() == type && tensor.is_floating_point() &&
         tensor.scalar_type() != kDouble;
}
/// It keeps no cache, which changes no result.
inline Tensor cached_cast(ScalarType wanted, const Tensor& given, DeviceType type = kCUDA) {
  return is_eligible(given, type) ? given.to(wanted) : given;
}
template <class Given>
auto cached_cast(ScalarType wanted, const Given& given, DeviceType type = kCUDA) {
  if constexpr (std::is_same_v<Given, optional<Tensor>>) {
    return given ? Given(cached_cast(wanted, *given, type)) : given;
  } else if constexpr (std::is_convertible_v<Given, TensorList>) {
    std::vector<Tensor> all;
    for (const Tensor& each : given) all.push_back(cached_cast(wanted, each, type));
    return all;
  } else {
    return given;
  }
}
}  // namespace autocast

}  // namespace at

namespace torch::autograd {
using c10::GradMode;
}
