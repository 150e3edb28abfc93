#include <paddle/extension.h>

template <class T>
__global__ void twice(const T* x, T* y, int64_t count) {
  y[threadIdx.x] = x[threadIdx.x] * static_cast<T>(2);
}

#ifdef PADDLE_WITH_CUDA
std::vector<paddle::Tensor> launch(const paddle::Tensor& x) {
  auto y = paddle::Tensor(paddle::PlaceType::kCPU, x.shape());
  PD_DISPATCH_FLOATING_AND_HALF_TYPES(x.type(), "twice", ([&] {
                                        twice<data_t><<<2, x.numel(), 0, x.stream()>>>(
                                            x.data<data_t>(), y.mutable_data<data_t>(x.place()),
                                            x.size());
                                      }));
  return {y};
}
#endif

#define BUILD_MINE(name) PD_BUILD_OP(my_##name)
BUILD_MINE(twice).Inputs({"X"}).Outputs({"Y"}).SetKernelFn(PD_KERNEL(launch));
PD_BUILD_GRAD_OP(my_twice)
    .Inputs({paddle::Grad("Y")})
    .Outputs({paddle::Grad("X")})
    .SetKernelFn(PD_KERNEL(launch));

void assign(paddle::Tensor& x) { x = x + 1; }
PD_BUILD_OP(assign)
    .Inputs({"X"})
    .Outputs({"Y"})
    .SetInplaceMap({{"X", "Y"}})
    .SetKernelFn(PD_KERNEL(assign));
PD_BUILD_OP(too_few).Inputs({"X"}).Outputs({"Y", "Z"}).SetKernelFn(PD_KERNEL(launch));
