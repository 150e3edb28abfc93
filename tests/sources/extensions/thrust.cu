// Each algorithm on seeded numbers, with the host's policy or the GPU's. test_thrust.py has the
// same in NumPy.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <torch/extension.h>

struct IsOdd {
  __host__ __device__ bool operator()(int64_t value) const { return value % 2 != 0; }
};

using Results = std::map<std::string, std::vector<int64_t>>;

template <class Vector>
Results run_all(const std::vector<int64_t>& given, const std::vector<int64_t>& given_keys) {
  Results results;
  const Vector numbers(given), keys(given_keys);
  Vector work, other;
  const auto keep = [&](const char* name, auto end) {
    const thrust::host_vector<int64_t> items(work.begin(), work.begin() + (end - work.begin()));
    results[name].assign(items.begin(), items.end());
    work = numbers;
  };
  const auto first = numbers.begin(), last = numbers.end();
  work = numbers;
  thrust::sort(work.begin(), work.end(), thrust::greater<int64_t>());
  keep("sort", work.end());
  other = keys;
  thrust::stable_sort_by_key(other.begin(), other.end(), work.begin());
  keep("sort_by_key", work.end());
  thrust::sequence(work.begin(), work.end(), 3, 2);
  keep("sequence", work.end());
  thrust::reverse(work.begin(), work.end());
  keep("reverse", work.end());
  keep("transform",
       thrust::transform(first, last, keys.begin(), work.begin(), thrust::minus<int64_t>()));
  keep("inclusive", thrust::inclusive_scan(work.begin(), work.end(), work.begin()));
  keep("exclusive", thrust::exclusive_scan(work.begin(), work.end(), work.begin(), int64_t(5)));
  keep("inclusive_by_key",
       thrust::inclusive_scan_by_key(keys.begin(), keys.end(), first, work.begin()));
  keep("exclusive_by_key",
       thrust::exclusive_scan_by_key(keys.begin(), keys.end(), first, work.begin()));
  keep("reduce_by_key",
       thrust::reduce_by_key(keys.begin(), keys.end(), first, other.begin(), work.begin()).second);
  keep("difference", thrust::adjacent_difference(work.begin(), work.end(), work.begin()));
  keep("copy_if", thrust::copy_if(first, last, work.begin(), IsOdd()));
  keep("remove_if", thrust::remove_if(work.begin(), work.end(), IsOdd()));
  other = keys;
  keep("unique_by_key", thrust::unique_by_key(other.begin(), other.end(), work.begin()).second);
  other = numbers;
  thrust::sort(other.begin(), other.end());
  keep("upper_bound", thrust::upper_bound(other.begin(), other.end(), first, last, work.begin()));
  const auto pairs = thrust::make_zip_iterator(
      thrust::make_tuple(work.begin(), thrust::counting_iterator<int64_t>(0)));
  thrust::for_each(pairs, pairs + work.size(), [] __host__ __device__(auto pair) {
    thrust::get<0>(pair) = thrust::get<0>(pair) * thrust::get<1>(pair);
  });
  keep("for_each", work.end());
  results["numbers"] = {thrust::reduce(first, last),
                        thrust::count_if(first, last, IsOdd()),
                        thrust::min_element(first, last) - first,
                        thrust::max_element(first, last) - first,
                        thrust::find_if(first, last, IsOdd()) - first,
                        thrust::inner_product(first, last, keys.begin(), int64_t(1)),
                        thrust::lower_bound(other.begin(), other.end(), 0) - other.begin(),
                        thrust::is_sorted(other.begin(), other.end())};
  return results;
}

__global__ void sort_rows(int64_t* rows, int length) {
  int64_t* row = rows + threadIdx.x * length;
  thrust::sort(thrust::seq, row, row + length);
  row[0] = thrust::reduce(thrust::device, row, row + length);
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("on_host", run_all<thrust::host_vector<int64_t>>);
  m.def("on_gpu", run_all<thrust::device_vector<int64_t>>);
  m.def("sort_rows", [](at::Tensor rows) {
    sort_rows<<<1, rows.size(0)>>>(rows.data_ptr<int64_t>(), rows.size(1));
  });
  m.def("fill_on", [](uint64_t address, int count, uint64_t stream) {
    auto* items = reinterpret_cast<float*>(address);
    thrust::fill(thrust::cuda::par.on(reinterpret_cast<cudaStream_t>(stream)), items, items + count,
                 2.f);
  });
}
