// ATen's parallel loops. As with torch's build, they use several threads only under `-fopenmp`.
#pragma once

#if defined(__CUBINET_NATIVE) && defined(_OPENMP) && !defined(__CUDA_ARCH__)

#include <omp.h>

namespace at {

inline int get_thread_num() { return omp_get_thread_num(); }
inline bool in_parallel_region() { return omp_in_parallel() != 0; }

/// Gives each thread one run of at least `grain` steps. The first exception is thrown again.
template <class Body>
void parallel_for(int64_t first, int64_t last, int64_t grain, const Body& body) {
  if (first >= last) return;
  const int64_t total = last - first;
  if (total <= grain || total == 1 || in_parallel_region() || omp_get_max_threads() == 1)
    return void(body(first, last));
  std::exception_ptr failure;
  std::atomic_flag has_failed = ATOMIC_FLAG_INIT;
#pragma omp parallel
  {
    int64_t runs = omp_get_num_threads();
    if (grain > 0) runs = std::min(runs, ceil_div(total, grain));
    const int64_t length = ceil_div(total, runs), start = first + get_thread_num() * length;
    try {
      if (start < last) body(start, std::min(last, start + length));
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

template <class Type, class Body, class Combine>
Type parallel_reduce(int64_t first, int64_t last, int64_t grain, const Type& identity,
                     const Body& body, const Combine& combine) {
  if (first >= last) return identity;
  if (last - first <= grain || in_parallel_region() || omp_get_max_threads() == 1)
    return body(first, last, identity);
  std::deque<Type> parts(omp_get_max_threads(), identity);
  at::parallel_for(first, last, grain, [&](int64_t start, int64_t end) {
    parts[get_thread_num()] = body(start, end, identity);
  });
  return std::accumulate(parts.begin(), parts.end(), identity, combine);
}

}  // namespace at

#else

namespace at {

inline int get_thread_num() { return 0; }
inline bool in_parallel_region() { return false; }

template <class Body>
void parallel_for(int64_t first, int64_t last, int64_t, const Body& body) {
  if (first < last) body(first, last);
}

template <class Type, class Body, class Combine>
Type parallel_reduce(int64_t first, int64_t last, int64_t, const Type& identity, const Body& body,
                     const Combine&) {
  return first < last ? body(first, last, identity) : identity;
}

}  // namespace at

#endif
