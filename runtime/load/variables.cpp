#include "runtime/load/variables.hpp"

#include <array>
#include <cmath>
#include <sstream>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// A number that is not negative, and the text after it.
std::optional<std::pair<double, std::string>> read_amount(const std::string& text) {
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double amount = 0;
  if (!(stream >> amount) || amount < 0) return std::nullopt;
  std::string rest;
  std::getline(stream, rest);
  return std::pair(amount, std::string(trim(rest)));
}

}  // namespace

Path path_setting(const Path& given, const char* variable) {
  const Path path = given.empty() ? to_path(environment(variable).value_or("")) : given;
  return path.empty() ? path : std::filesystem::absolute(path);
}

double timeout_setting(const Settings& settings) {
  if (settings.compile_timeout) return *settings.compile_timeout;
  const std::string text = environment("CUBINET_COMPILE_TIMEOUT").value_or("3600");
  if (const auto read = read_amount(text); read && read->first > 0 && read->second.empty())
    return read->first;
  throw ArgumentError("CUBINET_COMPILE_TIMEOUT is '" + text +
                      "'.\nSet it to a number of seconds, such as 600.");
}

bool may_compile_setting() {
  const auto text = environment("CUBINET_COMPILE");
  if (!text || text == "never") return !text;
  throw ArgumentError("CUBINET_COMPILE is '" + *text + "'.\nSet it to never, or unset it.");
}

bool all_kernels_setting() {
  const auto text = environment("CUBINET_KERNELS");
  if (!text || text == "all") return text.has_value();
  throw ArgumentError("CUBINET_KERNELS is '" + *text + "'.\nSet it to all, or unset it.");
}

Headers headers_setting() {
  const std::string strict = environment("CUBINET_STRICT").value_or("0");
  if (strict == "1") return Headers::torch_strictly;
  if (strict != "0")
    throw ArgumentError("CUBINET_STRICT is '" + strict + "'.\nSet it to 1, or unset it.");
  const auto text = environment("CUBINET_HEADERS");
  if (!text) return Headers::either;
  if (text == "stand-ins" || text == "torch")
    return text == "torch" ? Headers::torch : Headers::stand_ins;
  throw ArgumentError("CUBINET_HEADERS is '" + *text +
                      "'.\nSet it to stand-ins or torch, or unset it.");
}

std::vector<Path> bundles_setting() {
  const std::string list = environment("CUBINET_BUNDLES").value_or("");
  std::vector<Path> paths;
  for (const auto name : split(list, path_list_separator())) {
    if (!name.empty()) paths.push_back(std::filesystem::absolute(to_path(name)));
  }
  return paths;
}

std::vector<Target> targets_for_torch() {
  constexpr auto generations =
      std::to_array<std::pair<const char*, const char*>>({{"+PTX", ""},
                                                          {"+Tegra", ""},
                                                          {"+Tesla", ""},
                                                          {"Kepler", "3.5"},
                                                          {"Maxwell", "5.0 5.2"},
                                                          {"Pascal", "6.0 6.1"},
                                                          {"Volta", "7.0"},
                                                          {"Turing", "7.5"},
                                                          {"Ampere", "8.0 8.6"},
                                                          {"Ada", "8.9"},
                                                          {"Hopper", "9.0"},
                                                          {"Blackwell", "10.0 10.3 12.0 12.1"},
                                                          {";", " "},
                                                          {",", " "}});
  const std::string given = environment("TORCH_CUDA_ARCH_LIST").value_or("");
  std::string list = given;
  for (const auto& [name, numbers] : generations) list = replace_all(list, name, numbers);
  std::vector<Target> targets;
  try {
    for (const auto each : split(list, ' ')) {
      if (!each.empty() && each != "native") targets.push_back(Target::parse(each));
    }
  } catch (const ArgumentError&) {
    throw ArgumentError("TORCH_CUDA_ARCH_LIST is '" + given +
                        "'.\nSet it to a list such as '8.0;9.0', or unset it.");
  }
  return targets;
}

std::uint64_t read_size(const std::string& text, std::string_view origin) {
  if (auto read = read_amount(text)) {
    auto& [amount, unit] = *read;
    unit = lower_case(unit);
    int power = 0;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")
        return static_cast<std::uint64_t>(std::min(std::ldexp(amount, power), 1e18));
      power += 10;
    }
  }
  throw ArgumentError(concat(origin, " is '", text, "'.\nGive a size, such as 500M or 2G."));
}

std::optional<Store> store_setting(const Settings& settings, std::string& why_not) {
  const auto size = environment("CUBINET_CACHE_SIZE");
  const std::uint64_t limit = size ? read_size(*size, "CUBINET_CACHE_SIZE") : Store::default_limit;
  if (const Path named = path_setting(settings.cache_dir, "CUBINET_CACHE_DIR"); !named.empty())
    return Store(named, limit, Store::Access::by_umask);
  const auto home = user_cache_folder();
  const Path folder = home.value_or("") / "cubinet";
  if (home && !others_can_write(folder)) return Store(folder, limit);
  why_not = home ? "other users can write to " + to_text(folder) : "this user has no home folder";
  return std::nullopt;
}

}  // namespace cubinet::detail
