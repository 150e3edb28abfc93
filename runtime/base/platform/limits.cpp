#include "runtime/base/platform/limits.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using Row = std::vector<std::string>;

std::vector<Row> read_rows(const Path& path) {
  std::vector<Row> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    rows.emplace_back(std::istream_iterator<std::string>(words),
                      std::istream_iterator<std::string>());
  }
  return rows;
}

/// A word of the first row. A limit that is not set is `max` or `-1`, which give nothing.
std::optional<std::uint64_t> read_figure(const Path& path, std::size_t column = 0) {
  const auto rows = read_rows(path);
  if (rows.empty() || rows[0].size() <= column) return std::nullopt;
  return leading_number<std::uint64_t>(rows[0][column]);
}

std::optional<std::uint64_t> figure_named(const std::vector<Row>& rows, std::string_view name) {
  for (const Row& row : rows) {
    if (row.size() > 1 && row[0] == name) return leading_number<std::uint64_t>(row[1]);
  }
  return std::nullopt;
}

/// The files of one version of control groups.
struct GroupFiles {
  std::string_view quota, period;
  std::size_t period_column;
  std::string_view memory_limit, memory_used, statistic_prefix;
};
constexpr GroupFiles first_version{"cpu.cfs_quota_us",      "cpu.cfs_period_us",     0,
                                   "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr GroupFiles second_version{"cpu.max", "cpu.max", 1, "memory.max", "memory.current", ""};

void apply_group(const Path& group, const GroupFiles& files, Allowance& allowed) {
  const auto quota = read_figure(group / files.quota);
  const auto period = read_figure(group / files.period, files.period_column).value_or(0);
  if (quota && period > 0) {
    allowed.cores = static_cast<unsigned>(
        std::clamp<std::uint64_t>((*quota + period - 1) / period, 1, allowed.cores));
  }
  const auto limit = read_figure(group / files.memory_limit);
  if (!limit) return;
  std::uint64_t used = read_figure(group / files.memory_used).value_or(0);
  const auto statistics = read_rows(group / "memory.stat");
  for (const char* cache : {"active_file", "inactive_file"}) {
    used -=
        std::min(used, figure_named(statistics, concat(files.statistic_prefix, cache)).value_or(0));
  }
  allowed.free_memory = std::min(allowed.free_memory, *limit - std::min(*limit, used));
}

bool lists(const std::string& list, std::string_view item) {
  return contains(concat(',', list, ','), concat(',', item, ','));
}

/// This process's group for a controller, which is empty in the second version.
Path own_group(const Path& root, std::string_view controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(file, id, ':') &&
                                           std::getline(file, controllers, ':') &&
                                           std::getline(file, group);) {
    if (lists(controllers, controller)) return to_path(group);
  }
  return {};
}

}  // namespace

Allowance read_linux_limits(const Path& root) {
  Allowance allowed;
  if (const auto free = figure_named(read_rows(root / "proc/meminfo"), "MemAvailable:"))
    allowed.free_memory = *free << 10U;
  // A row is: id, parent, device, what is mounted, where, ..., type, source, options.
  for (const Row& mount : read_rows(root / "proc/self/mountinfo")) {
    if (mount.size() < 10) continue;
    const std::string& type = mount[mount.size() - 3];
    for (const std::string_view controller : {"", "cpu", "memory"}) {
      if (controller.empty() ? type != "cgroup2"
                             : type != "cgroup" || !lists(mount.back(), controller))
        continue;
      // Each group from the mounted one down to ours has limits of its own.
      const GroupFiles& files = controller.empty() ? second_version : first_version;
      Path group = root / to_path(mount[4]).relative_path();
      apply_group(group, files, allowed);
      for (const Path& step : own_group(root, controller).lexically_relative(to_path(mount[3]))) {
        if (step == "." || step == "..") break;
        apply_group(group /= step, files, allowed);
      }
    }
  }
  return allowed;
}

std::optional<unsigned> jobs_setting() {
  const std::string text = environment("MAX_JOBS").value_or("");
  const auto jobs = leading_number<unsigned>(text);
  return jobs > 0U && std::all_of(text.begin(), text.end(), is_digit) ? jobs : std::nullopt;
}

unsigned compile_limit() {
  constexpr std::uint64_t memory_per_compile = 1U << 30U;
  if (const auto jobs = jobs_setting()) return *jobs;
  const auto [cores, free_memory] = allowance();
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(free_memory / memory_per_compile, 1, cores));
}

std::optional<unsigned> cores_per_compile() {
  const unsigned cores = allowance().cores;
  if (jobs_setting().value_or(cores) < cores) return 1;
  return cores < installed_cores() || cores == 1 ? std::optional(cores) : std::nullopt;
}

}  // namespace cubinet::detail
