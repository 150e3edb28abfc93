#include "runtime/cli/commands.hpp"
#include "runtime/deploy/readiness.hpp"
#include "runtime/load/loaded_module.hpp"

namespace cubinet::detail {
namespace {

class Doctor {
 public:
  explicit Doctor(const CommandContext& command) : command_(command), engine_(*command.engine) {}

  int run() {
    check("cubinet", [] { return CUBINET_VERSION; });
    if (command_.survey_python) python_ = command_.survey_python();
    for (const auto& [verdict, subject, text] : python_.findings)
      show(verdict.c_str(), subject.c_str(), text);
    const bool is_named = environment("CUBINET_ARCH") || environment("TORCH_CUDA_ARCH_LIST");
    const auto version = Driver::installed_version();
    if (version)
      show("ok", "driver", concat("supports CUDA ", *version / 1000, '.', *version % 1000 / 10));
    const bool has_gpu = check("GPU", [&] { return describe_gpus(); }, is_named);
    // With neither a GPU nor a target, the rest can still be checked for a common one.
    Target target{80};
    if (has_gpu || is_named)
      check("target", [&] {
        return (target = engine_.choose_target(command_.settings, std::nullopt).target).name();
      });
    check_build(target, has_gpu || is_named, has_gpu);
    return failed_ ? 1 : 0;
  }

 private:
  void show(const char* verdict, const char* subject, const std::string& text) const {
    std::string heading = verdict;
    heading.resize(5, ' ');
    (heading += subject).resize(14, ' ');
    const std::string mended =
        replace_all(text, "Run: pip install \"", concat("Run: ", python_.install_command, " \""));
    print(
        concat(heading, replace_all(mended, "\n", "\n" + std::string(heading.size(), ' ')), '\n'));
  }

  bool check(const char* subject, const std::function<std::string()>& describe,
             bool is_optional = false) {
    try {
      show("ok", subject, describe());
      return true;
    } catch (const std::runtime_error& error) {
      show(is_optional ? "note" : "FAIL", subject, error.what());
      failed_ |= !is_optional;
      return false;
    }
  }

  [[nodiscard]] std::string describe_gpus() const {
    const Driver& driver = engine_.driver();
    Fields lines;
    for (int ordinal = 0; ordinal < driver.device_count(); ++ordinal) {
      lines.push_back(concat(ordinal, ": ", driver.device_name(ordinal), ", ",
                             engine_.target_of(ordinal).name()));
    }
    return join(lines, "\n");
  }

  void check_build(Target target, bool is_known, bool has_gpu) {
    Settings settings = command_.settings;
    settings.warn = [&](const std::string& warning) {
      show("FAIL", "settings", warning);
      failed_ = true;
    };
    LoadContext context;
    try {
      context = engine_.context(settings, target);
    } catch (const ArgumentError& error) {
      return settings.warn(error.what());
    }
    // A server that has bundles may do without the rest.
    const bool is_served = context.cache.bundles != nullptr;
    for (const auto& each : is_served ? context.cache.bundles->bundles() : BundleTier::Bundles())
      check("bundle", [&] { return describe_bundle(context, each.first, *each.second, is_known); });
    check("cache", [&] { return describe_store(*context.cache.store); }, is_served);
    if (!check("NVRTC", [&] { return describe_nvrtc(context); }, is_served)) return;
    check_headers(*context.toolchain);
    try_a_kernel(std::move(context), has_gpu);
  }

  static std::string describe_bundle(const LoadContext& context, const Path& path,
                                     const Bundle& bundle, bool is_target_known) try {
    if (is_target_known) check_fit(context, bundle);
    return concat(to_text(path), ", ", bundle.items().size(), " entries");
  } catch (const Error& error) {
    throw Error(concat(to_text(path), ": ", error.what()));
  }

  static std::string describe_store(const StoreTier& tier) {
    const std::string remedy = ".\nSet CUBINET_CACHE_DIR to a writable folder that you trust.";
    if (!tier.store) throw Error(tier.why_no_store + remedy);
    const Path probe = tier.store->root() / concat(temporary_prefix, "doctor");
    try {
      tier.store->create_folder(tier.store->root());
      write_by_rename(probe, "x");
      std::filesystem::remove(probe);
    } catch (const std::system_error& error) {
      throw Error(error.what() + remedy);
    }
    return concat(to_text(tier.store->root()), ", ", tier.store->files().size(), " entries");
  }

  static std::string describe_nvrtc(const LoadContext& context) {
    if (!context.toolchain) throw Error(context.why_no_toolchain);
    return concat(context.toolchain->major, '.', context.toolchain->minor, ", ",
                  to_text(context.toolchain->library));
  }

  void check_headers(const Toolchain& toolchain) {
    const auto locate = [&](const char* header, const char* what, const char* library = nullptr) {
      for (const Path& folder : toolchain.include_dirs) {
        if (is_file(folder / header)) return concat(what, ", ", to_text(folder));
      }
      throw Error(concat(
          "there are none for ", what, ".\nRun: ",
          library != nullptr ? toolchain.install_command(library) : toolchain.install_command()));
    };
    check("headers", [&] { return locate("cuda_fp16.h", "half and bfloat16"); });
    check("headers", [&] { return locate("crt/mma.h", "mma.h"); }, true);
    check("headers", [&] { return locate("cub/cub.cuh", "CUB and cooperative groups"); }, true);
    check("headers", [&] { return locate("cublas_v2.h", "cuBLAS", "cublas"); }, true);
    check("headers", [&] { return locate("curand_kernel.h", "cuRAND", "curand"); }, true);
  }

  void try_a_kernel(LoadContext context, bool has_gpu) {
    // So that it is really compiled.
    context.cache = {};
    context.is_compiling_forbidden = false;
    std::shared_ptr<LoadedModule> module;
    const auto compile = [&] {
      const Plan plan = plan_of(KernelRequest{
          "__device__ int answer; __global__ void probe(int x) { answer = 2 * x; }", {}, {}});
      Products products = obtain(context, plan);
      module = std::make_shared<LoadedModule>(command_.engine, command_.settings, plan,
                                              take_device_code(plan, products, 0, context.target),
                                              LoadedModule::Rules{});
      return "a kernel, for " + context.target.name();
    };
    if (!check("compile", compile) || !has_gpu) return;
    check("launch", [&] {
      LoadedKernel(module, "probe").launch({}, std::array{Argument(21)}, std::nullopt, true);
      int answer = 0;
      module->read(module->variable("answer"), std::as_writable_bytes(std::span(&answer, 1)),
                   nullptr, std::nullopt);
      if (answer != 42)
        throw Error(
            concat("the kernel gave ", answer, " in place of 42.\nCheck the GPU with nvidia-smi."));
      return "it gave the right result";
    });
  }

  const CommandContext& command_;
  Engine& engine_;
  PythonSurvey python_;
  bool failed_ = false;
};

}  // namespace

int run_doctor(const CommandContext& context) { return Doctor(context).run(); }

}  // namespace cubinet::detail
