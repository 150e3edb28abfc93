// The runtime's calls for a graph's kernel nodes. libcudart does not know our kernels.
#include "runtime/host/cuda_calls.hpp"

namespace cubinet::detail::host {
namespace {

using cuda::Handle;

/// `cudaKernelNodeParams`. The driver's first version of it differs only in what `kernel` is.
struct KernelNode {
  const void* kernel;
  std::array<unsigned, 7> shape;
  void** arguments;
  void** extra;
};

/// Calls the driver with `leading`, and then the node in its own form.
template <class... Leading>
Status give_node(Invocation& call, const char* symbol, const KernelNode* given,
                 Leading... leading) {
  if (given == nullptr) return noted(call, cuda::invalid_value);
  KernelNode node = *given;
  if (!call.extension.others_kernels.contains(node.kernel)) {
    Handle function = nullptr;
    if (const Status status = function_of(call, &function, node.kernel); status != cuda::success)
      return status;
    node.kernel = function;
  }
  return CurrentDevice(call).ask(symbol, leading..., &node);
}

/// Another library's kernel keeps the driver's handle, which may be given back.
Status read_node(Invocation& call, Handle node, KernelNode* into) {
  if (into == nullptr) return noted(call, cuda::invalid_value);
  const CurrentDevice device(call);
  const Status status = device.ask("cuGraphKernelNodeGetParams", node, into);
  if (status != cuda::success) return status;
  for (const auto& [address, kernel] : call.extension.library.kernels()) {
    const auto* loaded = call.extension.loaded_kernels[kernel.number].find(device.context.home);
    if (loaded == nullptr || loaded->handle() != into->kernel) continue;
    into->kernel = address;
    return status;
  }
  call.extension.others_kernels.insert(into->kernel);
  return status;
}

}  // namespace

NativeTable cuda_graph_natives() {
  using Call = Invocation&;
  using Given = const KernelNode*;
  return {
      {"cudaGraphKernelNodeGetParams", native<read_node>},
      {"cudaGraphKernelNodeSetParams", native<[](Call call, Handle node, Given given) {
         return give_node(call, "cuGraphKernelNodeSetParams", given, node);
       }>},
      {"cudaGraphExecKernelNodeSetParams",
       native<[](Call call, Handle graph, Handle node, Given given) {
         return give_node(call, "cuGraphExecKernelNodeSetParams", given, graph, node);
       }>},
      {"cudaGraphAddKernelNode", native<[](Call call, Handle* made, Handle graph,
                                           const Handle* earlier, std::size_t count, Given given) {
         return give_node(call, "cuGraphAddKernelNode", given, made, graph, earlier, count);
       }>},
  };
}

}  // namespace cubinet::detail::host
