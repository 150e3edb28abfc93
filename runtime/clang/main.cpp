// cubinet-clang SYSROOT: the only program that has Clang and LLD in it. It does its parent's jobs.
#include <llvm/Support/TargetSelect.h>

#include "runtime/base/platform/process.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/clang/backtrace.hpp"
#include "runtime/clang/compile.hpp"
#include "runtime/clang/link.hpp"

int main(int argc, char** argv) {
  using namespace cubinet::detail;
  constexpr std::size_t stack_size = 256U << 20U;  // deep templates overflow an ordinary stack

  const Fields arguments = program_arguments(argc, argv);
  if (arguments.size() > 2 && arguments[0] == "--backtrace") {
    print_error(describe_frames(arguments[1], std::span(arguments).subspan(2)));
    return 0;
  }
  if (arguments.size() != 1) {
    print_error("cubinet starts this program itself.\n");
    return 2;
  }
  // Clang would obey them, and no key has them.
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS",
                           "LLD_REPRODUCE", "LLD_VERSION", "LD_RUN_PATH"})
    unset_variable(name);
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  const auto answer = [&](std::string_view request, const Tell& tell) {
    const Job job = decode_job(request);
    return encode(job.kind == Job::Kind::link_library ? link_library(arguments[0], job)
                                                      : run_clang(arguments[0], job, tell));
  };
  serve_parent(answer, stack_size, workers_idle_limit);
}
