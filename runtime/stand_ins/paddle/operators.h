// PD_BUILD_OP and its relatives. Any header of Paddle's is this one.
#pragma once

#include <cubinet/bindings/function.h>
#include <cubinet/paddle/functions.h>
#include <cubinet/std/functional.h>
#include <cubinet/std/map.h>
#include <cubinet/std/mutex.h>
#include <cubinet/std/numeric.h>

namespace __cubinet {
/// Adds the tensors that a parameter lets its function assign to.
template <class Type>
void gather_writable(std::vector<paddle::Tensor>& tensors, Type& given) {
  if constexpr (std::is_same_v<Type, paddle::Tensor>) {
    tensors.push_back(given);
  } else if constexpr (std::is_same_v<Type, std::vector<paddle::Tensor>>) {
    tensors.insert(tensors.end(), given.begin(), given.end());
  } else if constexpr (std::__is_among<Type, paddle::optional<paddle::Tensor>,
                                       paddle::optional<std::vector<paddle::Tensor>>>) {
    if (given) gather_writable(tensors, *given);
  }
}
}  // namespace __cubinet

namespace paddle {

inline std::string Grad(const std::string& name) { return name + "@GRAD"; }
inline std::string Vec(const std::string& name) { return name + "@VECTOR"; }
inline std::string New(const std::string& name) { return name + "@NEW"; }
inline std::string Optional(const std::string& name) { return name + "@OPTIONAL"; }

class OpMetaInfoBuilder {
  using Names = std::vector<std::string>;
  using Self = const OpMetaInfoBuilder&;

 public:
  OpMetaInfoBuilder(const char* name, int order) : name_(name), order_(order) {}
  Self Inputs(const Names& names) const { return set("inputs", names); }
  Self Outputs(const Names& names) const { return set("outputs", names); }
  Self Attrs(const Names& names) const { return set("attributes", names); }
  __CUBINET_LAZY Self
  SetInplaceMap(const std::unordered_map<std::string, std::string>& pairs) const {
    return set("in_place",
               std::vector<std::pair<std::string, std::string>>(pairs.begin(), pairs.end()));
  }
  /// Python gets the function's results, and then what its writable parameters have become.
  template <class Result, class... Parameters>
  Self SetKernelFn(Result (*function)(Parameters...)) const {
    __cubinet::push(name_);
    __cubinet::push(order_);
    __cubinet::push("kernel");
    __cubinet::push_function([function](Parameters... given) {
      std::pair<std::vector<Tensor>, std::vector<Tensor>> after;
      if constexpr (std::is_void_v<Result>) {
        function(given...);
      } else {
        after.first = function(given...);
      }
      (__cubinet::gather_writable<std::remove_reference_t<Parameters>>(after.second, given), ...);
      return after;
    });
    __cubinet::finish_request<void>(__cubinet::calls::describe_operator());
    return *this;
  }
  // Paddle runs these only for a static graph.
  template <class Function>
  Self SetInferShapeFn(Function) const {
    return *this;
  }
  template <class Function>
  Self SetInferDtypeFn(Function) const {
    return *this;
  }

 private:
  template <class Type>
  Self set(const char* field, const Type& value) const {
    __cubinet::request(__cubinet::calls::describe_operator(), name_, order_, field, value);
    return *this;
  }

  const char* name_;
  int order_;
};

}  // namespace paddle

#define PD_KERNEL(...) (&__VA_ARGS__)
#define PD_INFER_SHAPE PD_KERNEL
#define PD_INFER_DTYPE PD_KERNEL
#define __CUBINET_PD_BUILD(name, order)                                 \
  static ::paddle::OpMetaInfoBuilder __cubinet_operator_##order##name = \
      ::paddle::OpMetaInfoBuilder(#name, order)
#define PD_BUILD_OP(name) __CUBINET_PD_BUILD(name, 0)
#define PD_BUILD_GRAD_OP(name) __CUBINET_PD_BUILD(name, 1)
#define PD_BUILD_DOUBLE_GRAD_OP(name) __CUBINET_PD_BUILD(name, 2)
