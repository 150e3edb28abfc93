// cubinet-prepare: the build runs it, to add to Clang's sysroot what only cubinet can make.
#include "runtime/base/platform/host.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

class Preparation {
 public:
  void write_operators() const {
    write_by_rename(sysroot_ / "include/ours/cubinet" / OperatorList::file,
                    OperatorList::precompiled_header());
  }

  void precompile(std::string_view layer, int standard, std::string_view earlier_layer) {
    Job job = job_for(Job::Kind::precompile, concat(layer, ".h"), standard, earlier_layer);
    job.folder = to_text(sysroot_ / precompiled_header(layer, standard));
    // Whoever uses it must still find the file that it was made from.
    const std::string file = concat("include/", layer, ".cu");
    write_by_rename(sysroot_ / file, job.source);
    job.options.insert(job.options.end(),
                       {"-fpch-instantiate-templates", concat(sysroot_folder, file)});
    run(job);
  }

  void compile_support() {
    Job job = job_for(Job::Kind::host_object, "support.cpp", 17, "torch");
    job.options.insert(job.options.end(), {"-ffunction-sections", "-fdata-sections"});
    write_by_rename(sysroot_ / "lib/support.o", run(job));
  }

  void compile_support_for(Job::Host host) {
    const std::string name = support_name(host);
    Job job = job_for(Job::Kind::host_object, name + ".cpp", 17, "");
    job.options = common_options(17, std::nullopt);
    job.host = host;
    write_by_rename(sysroot_ / "lib" / (name + ".o"), run(job));
  }

 private:
  static Job job_for(Job::Kind kind, const std::string& file, int standard,
                     std::string_view layer) {
    Job job;
    job.kind = kind;
    job.source = concat("#include <cubinet/native/", file, ">\n");
    job.options = common_options(standard, "sm_75");
    if (!layer.empty()) use_precompiled_header(layer, standard, job.options);
    return job;
  }

  std::string run(const Job& job) {
    constexpr double patience = 3600;
    JobResult result = workers_.run(sysroot_, job, patience, [] {});
    if (!has_compiled(result)) throw std::runtime_error(result.log);
    return std::move(result.cubin);
  }

  Path sysroot_ = find_sysroot();
  WorkerPool workers_;
};

}  // namespace
}  // namespace cubinet::detail

int main() try {
  cubinet::detail::Preparation preparation;
  preparation.write_operators();
  for (const int standard : {17, 20}) {
    preparation.precompile("base", standard, "");
    preparation.precompile("torch", standard, "base");
  }
  using cubinet::detail::Job;
  for (const Job::Host host : {Job::Host::libtorch, Job::Host::nothing}) {
    if (cubinet::detail::host_system == "linux") preparation.compile_support_for(host);
  }
  preparation.compile_support();
} catch (const std::exception& error) {
  cubinet::detail::print_error(error.what());
  return 1;
}
