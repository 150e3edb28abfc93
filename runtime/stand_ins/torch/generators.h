// torch's generators, and the Philox state that kernels draw from. _torch/generators.py answers.
#pragma once

namespace at {

struct PhiloxCudaState {
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t seed, uint64_t offset) : seed_{seed}, offset_{offset} {}
  /// While a graph is captured, each replay reads the two from the GPU's memory.
  PhiloxCudaState(int64_t* seed, int64_t* offset, uint64_t within_graph)
      : offset_intragraph_(within_graph), captured_(true) {
    seed_.ptr = seed;
    offset_.ptr = offset;
  }

  union Payload {
    uint64_t val;
    int64_t* ptr;
  };
  Payload seed_{}, offset_{};
  uint64_t offset_intragraph_ = 0;
  bool captured_ = false;
};

/// One for each address of a generator of Python's, which it does not keep alive.
struct GeneratorImpl {
  template <class Impl = GeneratorImpl>
  static Impl* __of(cubinet_abi::TensorRecord* record) {
    static std::map<void*, GeneratorImpl>* all = nullptr;
    if (all == nullptr) all = new std::map<void*, GeneratorImpl>;
    GeneratorImpl& found = (*all)[record];
    found.__record = record;
    return static_cast<Impl*>(&found);
  }
  const Generator& __handle() const { return reinterpret_cast<const Generator&>(__record); }

  void set_current_seed(uint64_t seed) { __handle().set_current_seed(seed); }
  uint64_t current_seed() const { return __handle().current_seed(); }
  uint64_t seed() { return __handle().seed(); }
  void set_offset(uint64_t offset) { __handle().set_offset(offset); }
  uint64_t get_offset() const { return __handle().get_offset(); }
  Device device() const { return __handle().device(); }

  std::mutex mutex_;
  cubinet_abi::TensorRecord* __record;
};

struct CPUGeneratorImpl : GeneratorImpl {
  static CPUGeneratorImpl* __of(cubinet_abi::TensorRecord* record) {
    return GeneratorImpl::__of<CPUGeneratorImpl>(record);
  }
  static DeviceType device_type() { return kCPU; }
};

struct CUDAGeneratorImpl : GeneratorImpl {
  static CUDAGeneratorImpl* __of(cubinet_abi::TensorRecord* record) {
    return GeneratorImpl::__of<CUDAGeneratorImpl>(record);
  }
  static DeviceType device_type() { return kCUDA; }
  void set_philox_offset_per_thread(uint64_t offset) { set_offset(offset); }
  uint64_t philox_offset_per_thread() const { return get_offset(); }

  PhiloxCudaState philox_cuda_state(uint64_t increment) {
    const auto [is_captured, seed, offset, within_graph] =
        __cubinet::request<std::tuple<bool, uint64_t, uint64_t, uint64_t>>(
            __cubinet::calls::philox_state(), __handle(), increment);
    return is_captured ? PhiloxCudaState((int64_t*)seed, (int64_t*)offset, within_graph)
                       : PhiloxCudaState(seed, offset);
  }
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment) {
    return __cubinet::request<std::pair<uint64_t, uint64_t>>(__cubinet::calls::advance_philox(),
                                                             __handle(), increment);
  }
};

template <class Impl>
Impl* check_generator(const std::optional<Generator>& given) {
  TORCH_CHECK(given && given->defined(), "Expected Generator but received nullopt");
  TORCH_CHECK(given->device().type() == Impl::device_type(), "Expected a '", Impl::device_type(),
              "' device type for generator but found '", given->device().type(), "'");
  return given->get<Impl>();
}
template <class Impl>
Impl* get_generator_or_default(const std::optional<Generator>& given, const Generator& otherwise) {
  return check_generator<Impl>(given && given->defined() ? *given : otherwise);
}

__CUBINET_LAZY const Generator& __default_generator(Device place) {
  static Generator* known[129];
  Generator*& found = known[place.is_cuda() ? place.index() + 1 : 0];
  if (found == nullptr)
    found =
        new Generator(__cubinet::request<Generator>(__cubinet::calls::default_generator(), place));
  return *found;
}

namespace detail {
__CUBINET_LAZY const Generator& getDefaultCPUGenerator() { return __default_generator(kCPU); }
__CUBINET_LAZY Generator createCPUGenerator(uint64_t seed = 67280421310721) {
  const auto made = __cubinet::request<Generator>(__cubinet::calls::run_torch(), "Generator");
  made.set_current_seed(seed);
  return made;
}
}  // namespace detail

namespace cuda::detail {
__CUBINET_LAZY const Generator& getDefaultCUDAGenerator(DeviceIndex index = -1) {
  return __default_generator({kCUDA, __or_current(index)});
}
__CUBINET_LAZY Generator createCUDAGenerator(DeviceIndex index = -1) {
  return __cubinet::request<Generator>(__cubinet::calls::run_torch(), "Generator",
                                       Device(kCUDA, __or_current(index)));
}
}  // namespace cuda::detail

namespace cuda::philox {
__forceinline__ std::tuple<uint64_t, uint64_t> unpack(const PhiloxCudaState& state) {
  if (state.captured_) return {*state.seed_.ptr, *state.offset_.ptr + state.offset_intragraph_};
  return {state.seed_.val, state.offset_.val};
}
}  // namespace cuda::philox

}  // namespace at
