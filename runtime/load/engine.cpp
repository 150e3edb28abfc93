#include "runtime/load/engine.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"
#include "runtime/load/gpu_survey.hpp"
#include "runtime/load/variables.hpp"

namespace cubinet::detail {
namespace {

void warn(const Settings& settings, const std::string& warning) {
  if (settings.warn) {
    settings.warn(warning);
  } else {
    print_error(concat("cubinet: warning: ", warning, '\n'));
  }
}

}  // namespace

const Driver& Engine::start_driver() {
  const std::lock_guard lock(mutex_);
  if (!driver_) driver_ = std::make_unique<Driver>();
  ready_driver_.store(driver_.get(), std::memory_order_release);
  return *driver_;
}

bool Engine::has_a_gpu() try { return driver().device_count() > 0; } catch (const NoDeviceError&) {
  return false;
}

Choice Engine::choose_target(const Settings& settings, std::optional<int> device, bool spare_cuda) {
  for (const auto& name : {settings.arch, environment("CUBINET_ARCH").value_or("")}) {
    if (!name.empty()) return {Target::parse(name), false};
  }
  if (spare_cuda && !Driver::has_started()) {
    if (const auto target = target_without_cuda()) return {*target, true};
  }
  try {
    return {target_of(device ? *device : driver().current_device()), true};
  } catch (const NoDeviceError&) {
    const std::vector<Target> listed = has_a_gpu() ? std::vector<Target>() : targets_for_torch();
    if (listed.empty()) throw;
    return {listed.back(), false};
  }
}

LoadContext Engine::context(const Settings& settings, Target target) {
  LoadContext context;
  context.target = target;
  context.workers = &workers_;
  context.package_dirs = settings.package_dirs;
  context.timeout = timeout_setting(settings);
  context.is_compiling_forbidden = !may_compile_setting();
  context.poll = settings.poll ? settings.poll : [] {};
  context.write_status = services_.write_status;
  context.warn = [this, settings](const std::string& warning) {
    if (is_new_warning(warning)) warn(settings, warning);
  };
  if (environment("CUBINET_LOG").value_or("0") != "0")
    context.log = [](const std::string& line) { print_error(concat("cubinet: ", line, '\n')); };

  try {
    context.toolchain = toolchain(settings, target);
  } catch (const ToolchainError& error) {
    context.why_no_toolchain = error.what();
  }
  context.dump = path_setting({}, "CUBINET_DUMP");

  Cache& cache = context.cache;
  cache.store = std::make_shared<StoreTier>();
  cache.store->store = store_setting(settings, cache.store->why_no_store);
  BundleTier::Bundles bundles;
  for (const Path& path : bundle_files()) {
    try {
      bundles.emplace_back(path, open_bundle(path));
    } catch (const BundleError& error) {
      context.warn(unusable_bundle(path, error));
    }
  }
  if (!bundles.empty()) {
    cache.bundles = std::make_shared<BundleTier>(std::move(bundles));
    context.driver_major = Driver::installed_major();
  }
  if (!environment("CUBINET_REMOTE")) return context;
  if (services_.remote) {
    cache.remote = std::make_shared<RemoteTier>(services_.remote, context.timeout);
  } else {
    context.warn("CUBINET_REMOTE works only through cubinet's Python package, and was ignored.");
  }
  return context;
}

Products Engine::carry_out(const LoadContext& context, const Plan& plan) {
  Products products = obtain(context, plan);
  count_load(products);
  return products;
}

void Engine::count_load(const Products& products) {
  std::size_t farthest = 0;
  for (const Built* each : products.all()) farthest = std::max(farthest, each->distance);
  ++(products.from_cache() ? hits_.at(farthest) : compiles_);
}

Stats Engine::stats() const {
  Stats all{compiles_, 0, hits_[0], hits_[1], hits_[2], workers_.seconds()};
  all.hits = all.bundle_hits + all.store_hits + all.remote_hits;
  return all;
}

void Engine::add_bundle(const Path& file) {
  const Path whole = std::filesystem::absolute(file);
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(added_bundles_, whole) == 0) added_bundles_.push_back(whole);
}

std::vector<Path> Engine::bundle_files() {
  std::vector<Path> files = bundles_setting();
  const std::lock_guard lock(mutex_);
  files.insert(files.end(), added_bundles_.begin(), added_bundles_.end());
  return files;
}

std::shared_ptr<const Bundle> Engine::open_bundle(const Path& path) {
  std::error_code missing;
  const auto written = std::filesystem::last_write_time(path, missing);
  const std::lock_guard lock(mutex_);
  auto& [known_time, bundle] = bundles_[path];
  if (!bundle || known_time != written) bundle = std::make_shared<Bundle>(path);
  known_time = written;
  return bundle;
}

std::shared_ptr<const Toolchain> Engine::toolchain(const Settings& settings, Target target) {
  const ToolchainQuery query{path_setting(settings.nvrtc, "CUBINET_NVRTC"), settings.package_dirs,
                             Driver::installed_major(), target.capability};
  const std::lock_guard lock(mutex_);
  auto& known = toolchains_[query];
  if (!known) known = std::make_shared<Toolchain>(find_toolchain(query));
  return known;
}

std::shared_ptr<DeviceModule> Engine::load(const std::string& cubin, const Context& context,
                                           bool shared) {
  const Driver& started = driver();
  if (!shared) return std::make_shared<DeviceModule>(started, context, cubin);
  const std::lock_guard lock(mutex_);
  auto& known = modules_[{digest(cubin), context.home}];
  if (!known) known = std::make_shared<DeviceModule>(started, context, cubin);
  return known;
}

bool Engine::is_new_warning(const std::string& warning) {
  const std::lock_guard lock(mutex_);
  return warnings_.insert(warning).second;
}

void warn_of_unknown_flags(const Settings& settings, const Plan& plan) {
  std::set<std::string> told;
  for (const Plan::File& file : plan.files) {
    for (const auto& flag : file.unit->flags.unknown) {
      if (!told.insert(flag).second) continue;
      warn(settings, concat("the flag '", flag,
                            "' is unknown, and was ignored. Remove it, or check its spelling."));
    }
  }
}

}  // namespace cubinet::detail
