#include "runtime/driver/device_module.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/registers.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using Extents = std::array<std::int64_t, 3>;

Extents extents(const Dim3& shape) { return {shape.x, shape.y, shape.z}; }

std::array<unsigned, 3> narrow(const Dim3& shape) {
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

}  // namespace

DeviceFunction::DeviceFunction(const Driver& driver, Home home, cuda::Handle handle,
                               std::string name)
    : driver_(driver),
      device_(driver.device(home.device)),
      home_(home),
      handle_(handle),
      name_(std::move(name)) {
  const auto attribute = [&](int which) {
    int value = 0;
    driver.check(driver.api().function_attribute(&value, which, handle), "load " + name_);
    return value;
  };
  max_threads_ = attribute(cuda::function_attribute::max_threads);
  registers_ = attribute(cuda::function_attribute::registers);
  static_shared_mem_ = attribute(cuda::function_attribute::static_shared);
  allowed_shared_mem_ = attribute(cuda::function_attribute::max_dynamic_shared);
}

cuda::Result DeviceFunction::set_attribute(int attribute, int value) const {
  const cuda::Result result = driver_.api().set_function_attribute(handle_, attribute, value);
  if (result == cuda::success && attribute == cuda::function_attribute::max_dynamic_shared)
    allowed_shared_mem_ = value;
  return result;
}

template <class Kind>
void DeviceFunction::refuse(const std::string& cause) const {
  throw Kind(concat("cannot launch ", name_, ": ", cause, '.'));
}

void DeviceFunction::check_shape(const Launch& shape) const {
  const auto check_extents = [&](const char* what, const Extents& given, int least,
                                 const std::array<int, 3>& most) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (given[axis] >= least && given[axis] <= most[axis]) [[likely]]
        continue;
      refuse<ShapeError>(concat(what, '.', "xyz"[axis], " is ", given[axis], ".\nIt must be from ",
                                least, " to ", most[axis]));
    }
  };
  check_extents("grid", extents(shape.grid), 0, device_.max_grid);
  check_extents("block", extents(shape.block), 1, device_.max_block);
  if (const auto threads = shape.block.x * shape.block.y * shape.block.z; threads > max_threads_) {
    const std::string cause =
        concat("the block has ", threads, " threads.\nThis kernel's limit is ", max_threads_,
               ", from the GPU, its registers and any __launch_bounds__");
    if (threads > device_.max_block[0]) refuse<ShapeError>(cause);
    if (threads > warps_by_registers(registers_) * 32)
      throw DriverError(concat("cannot launch ", name_, ": ", cause, '.'), cuda::out_of_resources);
    refuse(cause);
  }
  if (const int most = device_.max_shared_mem - static_shared_mem_;
      shape.shared_mem < 0 || shape.shared_mem > most) {
    refuse(concat("shared_mem is ", shape.shared_mem, " bytes.\nIt must be from 0 to ", most,
                  ": the GPU's limit is ", device_.max_shared_mem, " and the kernel declares ",
                  static_shared_mem_));
  }
  if (!shape.cluster) return;
  if (device_.capability < 90)
    refuse(concat("clusters need sm_90, and this GPU is sm_", device_.capability));
  check_extents("cluster", extents(*shape.cluster), 1, {16, 16, 16});
  if (shape.grid.x % shape.cluster->x + shape.grid.y % shape.cluster->y +
          shape.grid.z % shape.cluster->z !=
      0) {
    refuse(
        "the cluster does not divide the grid.\nMake each extent of the grid a multiple of the "
        "cluster's");
  }
}

void DeviceFunction::check_strictly(const Launch& shape) const {
  if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0)
    refuse<ShapeError>("the grid is empty, which is an error under nvcc.\nSkip such a launch");
  if (shape.shared_mem <= allowed_shared_mem_) return;
  refuse(concat("it asks for ", shape.shared_mem, " bytes of dynamic shared memory, and may have ",
                allowed_shared_mem_.load(),
                ".\nRaise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"));
}

void DeviceFunction::allow(int attribute, int value) const {
  driver_.check(set_attribute(attribute, value), "raise a limit of " + name_);
}

void DeviceFunction::allow_shared_mem(std::int64_t bytes) const {
  if (bytes <= allowed_shared_mem_.load(std::memory_order_acquire)) [[likely]]
    return;
  // Always to the most, so that no thread lowers what another relies on.
  allow(cuda::function_attribute::max_dynamic_shared, device_.max_shared_mem - static_shared_mem_);
}

int DeviceFunction::occupancy(const Context& context, Dim3 block, std::int64_t shared_mem) const {
  if (std::min({block.x, block.y, block.z}) < 1 || shared_mem < 0)
    check_shape({.block = block, .shared_mem = shared_mem});
  if (std::max({block.x, block.y, block.z}) > max_threads_ ||
      block.x * block.y * block.z > max_threads_ ||
      shared_mem > device_.max_shared_mem - static_shared_mem_)
    return 0;
  const ContextScope scope(driver_, context);
  allow_shared_mem(shared_mem);
  int blocks = 0;
  driver_.check(driver_.call("cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, handle_,
                             static_cast<int>(block.x * block.y * block.z),
                             static_cast<std::size_t>(shared_mem)),
                "find the occupancy of " + name_);
  return blocks;
}

void DeviceFunction::launch(const Context& context, const Launch& shape, void** arguments,
                            std::span<cuda::LaunchAttribute> given) const {
  check_shape(shape);
  if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0) return;
  const cuda::Api& api = driver_.api();
  const ContextScope scope(driver_, context);
  allow_shared_mem(shape.shared_mem);

  std::array<cuda::LaunchAttribute, 3> attributes;
  cuda::LaunchConfig config{
      narrow(shape.grid), narrow(shape.block), static_cast<unsigned>(shape.shared_mem),
      shape.stream,       attributes.data(),   0};
  if (shape.cooperative)
    attributes[config.attribute_count++] = {cuda::LaunchAttribute::cooperative, {1}};
  if (shape.overlap && device_.capability >= 90)
    attributes[config.attribute_count++] = {cuda::LaunchAttribute::programmatic_serialization, {1}};
  if (shape.cluster) {
    const auto [x, y, z] = narrow(*shape.cluster);
    if (x * y * z > 8) allow(cuda::function_attribute::large_clusters_allowed, 1);
    attributes[config.attribute_count++] = {cuda::LaunchAttribute::cluster_shape, {x, y, z}};
  }
  if (!given.empty()) {
    config.attributes = given.data();
    config.attribute_count = static_cast<unsigned>(given.size());
  }
  if (const auto result = api.launch(&config, handle_, arguments, nullptr); result != cuda::success)
      [[unlikely]] {
    driver_.check(result, "launch " + name_);
  }
}

DeviceModule::DeviceModule(const Driver& driver, const Context& context, const std::string& cubin)
    : driver_(driver),
      // A green context may be destroyed while its primary one still needs the code.
      context_{
          context.home.number == 0 ? driver.primary_context(context.home.device) : context.handle,
          context.home} {
  const int device = context.home.device;
  const ContextScope scope(driver, context_);
  const RelaxedCapture relaxed(driver);
  driver.check(
      driver.api().load_module(&handle_, cubin.data()),
      concat("load the code on GPU ", device, " (sm_", driver.device(device).capability, ')'));
}

const DeviceFunction& DeviceModule::function(const std::string& symbol, const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (const auto found = functions_.find(symbol); found != functions_.end()) return found->second;
  const ContextScope scope(driver_, context_);
  const RelaxedCapture relaxed(driver_);
  cuda::Handle function = nullptr;
  const cuda::Result result = driver_.api().get_function(&function, handle_, symbol.c_str());
  if (result == cuda::not_found) {
    throw NoCodeError(concat(
        "the code for GPU ", context_.home.device, " has no kernel ", name,
        ".\nDefine it whatever __CUDA_ARCH__ is, or give each kind of GPU its own process."));
  }
  driver_.check(result, "load " + name);
  return functions_.try_emplace(symbol, driver_, context_.home, function, name).first->second;
}

void DeviceModule::unload() const noexcept try {
  const ContextScope scope(driver_, context_);
  driver_.call("cuModuleUnload", handle_);
} catch (const DriverError&) {  // NOLINT(bugprone-empty-catch): its context is gone, and so is it
}

cuda::Address DeviceModule::variable(const std::string& symbol) const {
  const ContextScope scope(driver_, context_);
  const RelaxedCapture relaxed(driver_);
  cuda::Address address = 0;
  std::size_t size = 0;
  driver_.check(driver_.api().get_global(&address, &size, handle_, symbol.c_str()),
                "find the variable " + symbol);
  return address;
}

}  // namespace cubinet::detail
