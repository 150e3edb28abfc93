#include "runtime/engine.hpp"

#include <cstdio>
#include <sstream>

#include "cache/digest.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

void warn(const Settings& settings, const std::string& warning) {
  if (settings.warn) {
    settings.warn(warning);
  } else {
    std::fprintf(stderr, "cubinet: warning: %s\n", warning.c_str());
  }
}

Path path_setting(const Path& given, const char* variable) {
  const Path path = given.empty() ? to_path(environment(variable).value_or("")) : given;
  return path.empty() ? path : std::filesystem::absolute(path);
}

double timeout_setting(const Settings& settings) {
  if (settings.compile_timeout) return *settings.compile_timeout;
  const std::string text = environment("CUBINET_COMPILE_TIMEOUT").value_or("600");
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double seconds = 0;
  if (stream >> seconds && stream.eof() && seconds > 0) return seconds;
  throw ArgumentError("CUBINET_COMPILE_TIMEOUT is '" + text +
                      "'.\nSet it to a number of seconds, such as 600.");
}

std::optional<Store> store_setting(const Settings& settings,
                                   const std::function<void(const std::string&)>& warn) {
  if (const Path named = path_setting(settings.cache_dir, "CUBINET_CACHE_DIR"); !named.empty())
    return Store(named);
  const auto home = user_cache_folder();
  const Path folder = home.value_or("") / "cubinet";
  if (home && !others_can_write(folder)) return Store(folder);
  warn(concat(
      home ? "other users can write to " + to_text(folder) : "this user has no home folder",
      ". Compiled code is not being cached; set CUBINET_CACHE_DIR to a folder that you trust."));
  return std::nullopt;
}

}  // namespace

const Driver& Engine::start_driver() {
  const std::lock_guard lock(mutex_);
  if (!driver_) driver_ = std::make_unique<Driver>();
  ready_driver_.store(driver_.get(), std::memory_order_release);
  return *driver_;
}

Choice Engine::choose_target(const Settings& settings, std::optional<int> device) {
  for (const auto& name : {settings.arch, environment("CUBINET_ARCH").value_or("")}) {
    if (!name.empty()) return {Target::parse(name), false};
  }
  return {target_of(device ? *device : driver().current_device()), true};
}

BuildContext Engine::context(const Settings& settings, Target target) {
  BuildContext context;
  context.toolchain = toolchain(settings);
  context.workers = &workers_;
  context.target = target;
  context.timeout = timeout_setting(settings);
  context.poll = settings.poll ? settings.poll : [] {};
  context.warn = [this, settings](const std::string& warning) {
    if (is_new_warning(warning)) warn(settings, warning);
  };
  context.store = store_setting(settings, context.warn);
  return context;
}

std::shared_ptr<const Toolchain> Engine::toolchain(const Settings& settings) {
  const ToolchainQuery query{path_setting(settings.nvrtc, "CUBINET_NVRTC"), settings.package_dirs,
                             Driver::installed_major()};
  const std::lock_guard lock(mutex_);
  auto& known = toolchains_[query];
  if (!known) known = std::make_shared<Toolchain>(find_toolchain(query));
  return known;
}

std::shared_ptr<DeviceModule> Engine::load(const std::string& cubin, int device, bool shared) {
  const Driver& started = driver();
  if (!shared) return std::make_shared<DeviceModule>(started, device, cubin);
  const std::lock_guard lock(mutex_);
  auto& known = modules_[{digest(cubin), device}];
  if (!known) known = std::make_shared<DeviceModule>(started, device, cubin);
  return known;
}

bool Engine::is_new_warning(const std::string& warning) {
  const std::lock_guard lock(mutex_);
  return warnings_.insert(warning).second;
}

void warn_of_unknown_flags(const Settings& settings, const Flags& flags) {
  for (const auto& flag : flags.unknown) {
    warn(settings, concat("the flag '", flag,
                          "' is unknown, and was ignored. Remove it, or check its spelling."));
  }
}

}  // namespace cubinet::detail
