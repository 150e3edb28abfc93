// Valid under g++ and torch's headers. cubinet's stand-ins lack something on each marked line.
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/extension.h>
#include <torch/torch.h>

namespace init = torch::nn::init;  // here
#define DEVICE_OF_ENGINE() at::globalContext().qEngine()

void tensor_member(at::Tensor x) { x.unsafeReleaseIntrusivePtr(); }  // here
void options_member() { at::TensorOptions().computeDispatchKey(); }  // here
void function() { at::set_num_interop_threads(2); }                  // here
void pasted_name() { (void)at::kBits2x4; }                           // here
void nested_namespace() { torch::nn::Linear layer(2, 3); }           // here
void class_as_scope() { c10::ThreadLocalDebugInfo::current(); }      // here
void in_a_macro() { DEVICE_OF_ENGINE(); }                            // here
void macro() { C10_LOG_API_USAGE_ONCE("x"); }                        // here
void pybind(py::module_& m) { py::memoryview::from_memory(&m, 1); }  // here
void python() { PyErr_CheckSignals(); }                              // here
void parameter(c10::OperatorName name) { std::cout << name; }        // here
void overload() { at::empty({1}).suggest_memory_format(true); }      // here

namespace at {
void unqualified() { intraop_launch(nullptr); }  // here
}  // namespace at

struct Model : torch::nn::Module {  // here
  Model() { register_parameter("p", torch::ones(1)); }
};

TORCH_DECLARE_bool(some_flag);  // here
