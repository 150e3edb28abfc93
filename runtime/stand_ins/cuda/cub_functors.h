// The functors that CCCL 3 removed from CUB. Many extensions were written before that.
#pragma once

#if CUB_VERSION >= 300000
#include <cuda/functional>
#include <cuda/std/functional>

namespace __cubinet::cub_functors {
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
}  // namespace __cubinet::cub_functors

// Through a directive, so that a source's own replacements win.
CUB_NAMESPACE_BEGIN
using namespace ::__cubinet::cub_functors;
CUB_NAMESPACE_END
#endif
