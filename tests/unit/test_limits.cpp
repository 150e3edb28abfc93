#include <doctest/doctest.h>

#include <future>

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/limits.hpp"
#include "runtime/load/scheduler.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("the tightest of the nested control groups decides, in the second version") {
  const ScratchFolder root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  CHECK(read_linux_limits(root.path).free_memory == 8000 * 1024);
  root.write("proc/self/cgroup", "1:name=systemd:/other\n0::/pod/job\n");
  root.write("proc/self/mountinfo", "30 20 0:26 / /sys/cg rw shared:4 - cgroup2 cgroup2 rw\n");
  root.write("sys/cg/other/cpu.max", "1 100000\n");
  root.write("sys/cg/pod/cpu.max", "250000 100000\n");
  root.write("sys/cg/pod/memory.max", "max\n");
  root.write("sys/cg/pod/job/cpu.max", "max 100000\n");
  root.write("sys/cg/pod/job/memory.max", "5000\n");
  root.write("sys/cg/pod/job/memory.current", "4000\n");
  root.write("sys/cg/pod/job/memory.stat", "anon 3000\nactive_file 300\ninactive_file 700\n");
  const Allowance allowed = read_linux_limits(root.path);
  CHECK(allowed.cores == 3);
  CHECK(allowed.free_memory == 2000);
}

TEST_CASE("a container's own group may be the mounted one, in the first version") {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a/b\n");
  root.write("proc/self/mountinfo",
             "37 36 0:33 /docker/a /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
             "38 36 0:34 /docker/a /cg/memory ro - cgroup cgroup rw,memory\n");
  root.write("cg/cpu/cpu.cfs_quota_us", "-1\n");
  root.write("cg/cpu/cpu.cfs_period_us", "100000\n");
  root.write("cg/cpu/b/cpu.cfs_quota_us", "50000\n");
  root.write("cg/cpu/b/cpu.cfs_period_us", "100000\n");
  root.write("cg/memory/memory.limit_in_bytes", "1000\n");
  root.write("cg/memory/memory.usage_in_bytes", "1200\n");
  root.write("cg/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  const Allowance allowed = read_linux_limits(root.path);
  CHECK(allowed.cores == 1);
  CHECK(allowed.free_memory == 300);
}

TEST_CASE("any text in the files of a control group leaves a core") {
  const ScratchFolder root;
  const std::vector<std::string> pieces{"0",  "7", "-1", "max", " ",
                                        "\n", ":", "/",  "..",  "18446744073709551615"};
  root.write("proc/self/mountinfo", "30 20 0:26 / /cg rw - cgroup2 cgroup2 rw\nshort row\n");
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    for (const char* file : {"proc/self/cgroup", "proc/meminfo", "cg/cpu.max", "cg/memory.max"})
      root.write(file, dice.jumble(pieces, 6));
    CHECK(read_linux_limits(root.path).cores >= 1);
  }
}

TEST_CASE("a failed build tells the blockers of every task, and does not wait for a slow one") {
  const auto blocked = [](int line) {
    return Task{
        [line](const LoadContext&) { report_blockers({{.diagnostic = {"a", line, 0, "no"}}}); }};
  };
  const auto endless = [](const LoadContext& own) {
    for (;; own.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  };
  const std::vector<Task> tasks{blocked(1), blocked(1), {endless, true}, blocked(2)};
  LoadContext context;
  context.poll = [] {};
  CHECK_THROWS_WITH_AS(run_side_by_side(context, tasks),
                       doctest::Contains("a:1: error: no\na:2: error: no\nThese are gaps"),
                       cubinet::UnsupportedError);
}
