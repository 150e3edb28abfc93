#include "runtime/deploy/prewarm.hpp"

#include "runtime/compile/device_link.hpp"
#include "runtime/compile/host_pass.hpp"
#include "runtime/compile/kernel_pass.hpp"
#include "runtime/load/side_by_side.hpp"

namespace cubinet::detail {
namespace {

/// Returns whether the result was cached already.
using Step = std::function<bool(const BuildContext&)>;

std::string title_of(const KernelLoad& load) {
  std::string title = load.source.path.empty() ? "<source>" : to_text(load.source.path.filename());
  if (!load.name.empty()) title += ' ' + load.name;
  if (!load.options.template_args.empty())
    title += concat('<', join(load.options.template_args, ", "), '>');
  for (const auto& [name, value] : load.options.defines) title += concat(' ', name, '=', value);
  return title;
}

std::string title_of(const glue::ExtensionRequest& request) {
  return "the extension " + request.name;
}

std::vector<Step> steps_of(const KernelLoad& load) {
  return {[&load](const BuildContext& context) {
    const Unit unit(load.source, read_options(load.options));
    const std::string expression = kernel_expression(unit, load.name, load.options.template_args);
    return build_device_code(context, unit, expression).binary.from_cache;
  }};
}

Step link_step(const glue::ExtensionRequest& request) {
  return [&request](const BuildContext& context) {
    CudaUnits units;
    for (const glue::ExtensionSource& file : request.sources)
      units.push_back(file.is_cuda ? std::make_shared<Unit>(glue::read_unit(request, file))
                                   : nullptr);
    return build_linked(context, units).binary.from_cache;
  };
}

/// A file that cannot be read is left to its own steps, which report that.
bool is_relocatable(const glue::ExtensionRequest& request) try {
  const auto cuda = std::find_if(request.sources.begin(), request.sources.end(),
                                 [](const auto& file) { return file.is_cuda; });
  return cuda != request.sources.end() && glue::read_unit(request, *cuda).flags.relocatable;
} catch (const Error&) {
  return false;
}

std::vector<Step> steps_of(const glue::ExtensionRequest& request) {
  std::vector<Step> steps;
  const bool is_linked = is_relocatable(request);
  if (is_linked) steps.push_back(link_step(request));
  for (const glue::ExtensionSource& file : request.sources) {
    if (file.is_cuda && !is_linked) {
      steps.emplace_back([&](const BuildContext& context) {
        return glue::build_kernels(context, glue::read_unit(request, file)).binary.from_cache;
      });
    }
    steps.emplace_back([&](const BuildContext& context) {
      return glue::build_glue(context, glue::read_unit(request, file), file.is_cuda).from_cache;
    });
  }
  return steps;
}

}  // namespace

Prewarmed prewarm(const std::vector<BuildContext>& contexts, const std::vector<Load>& loads,
                  bool keep_entries,
                  const std::function<void(std::size_t, std::size_t)>& progress) {
  Prewarmed result;
  std::mutex mutex;
  std::map<std::size_t, std::string> failures;
  std::atomic<std::size_t> done = 0;
  std::vector<BuildTask> tasks;

  const auto add_task = [&](const Step& step, const BuildContext* chosen, const std::string& title,
                            std::size_t number) {
    tasks.emplace_back([&, step, chosen, title, number](BuildContext own) {
      own.target = chosen->target;
      own.toolchain = chosen->toolchain;
      try {
        const bool was_cached = step(own);
        const std::lock_guard lock(mutex);
        ++(was_cached ? result.cached : result.compiled);
      } catch (const Error& error) {
        const std::lock_guard lock(mutex);
        failures.emplace(number, concat(title, " for ", own.target.name(), ": ", error.what()));
      }
      ++done;
    });
  };
  for (const Load& load : loads) {
    for (const BuildContext& chosen : contexts) {
      if (!chosen.toolchain) throw ToolchainError(chosen.why_no_toolchain);
      const std::size_t number = tasks.size();
      std::visit(
          [&](const auto& each) {
            for (const Step& step : steps_of(each)) add_task(step, &chosen, title_of(each), number);
          },
          load);
    }
  }

  // An image may set the variables of its servers already while it is being built.
  BuildContext context = contexts.at(0);
  context.may_compile = true;
  context.bundles.clear();
  if (keep_entries) {
    context.collect = [&](const Entry& entry) {
      const std::lock_guard lock(mutex);
      result.entries.push_back(entry);
    };
  }
  context.poll = [&, poll = context.poll] {
    progress(done, tasks.size());
    poll();
  };
  run_side_by_side(context, tasks);
  for (auto& [number, failure] : failures) result.failures.push_back(std::move(failure));
  return result;
}

}  // namespace cubinet::detail
