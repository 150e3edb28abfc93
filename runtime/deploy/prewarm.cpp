#include "runtime/deploy/prewarm.hpp"

#include "runtime/base/text.hpp"
#include "runtime/load/extension.hpp"
#include "runtime/load/scheduler.hpp"

namespace cubinet::detail {
namespace {

std::string title_of(const KernelRequest& load) {
  std::string title = load.source.path.empty() ? "<source>" : to_text(load.source.path.filename());
  if (!load.name.empty()) title += ' ' + load.name;
  if (!load.options.template_args.empty())
    title += concat('<', join(load.options.template_args, ", "), '>');
  for (const auto& [name, value] : load.options.defines) title += concat(' ', name, '=', value);
  return title;
}

std::string title_of(const ExtensionRequest& request) { return "the extension " + request.name; }

}  // namespace

Prewarmed prewarm(const std::vector<LoadContext>& contexts, const std::vector<Request>& loads,
                  bool keep_entries,
                  const std::function<void(std::size_t, std::size_t)>& progress) {
  Prewarmed result;
  std::mutex mutex;
  std::map<std::size_t, std::string> failures;
  std::atomic<std::size_t> done = 0;

  const auto carry_out = [&](const LoadContext& context, const Plan& plan) {
    Products products = obtain(context, plan, nullptr);
    {
      const std::lock_guard lock(mutex);
      for (const Built* each : products.all()) {
        ++(each->from_cache ? result.cached : result.compiled);
        if (keep_entries) result.entries.push_back(each->entry);
      }
    }
    check_link(context, plan, std::move(products));
  };
  std::vector<Task> tasks;
  for (const Request& load : loads) {
    for (const LoadContext& chosen : contexts) {
      if (!chosen.toolchain) throw ToolchainError(chosen.why_no_toolchain);
      tasks.push_back({[&, number = tasks.size()](LoadContext own) {
        own.target = chosen.target;
        own.toolchain = chosen.toolchain;
        try {
          carry_out(own, std::visit([](const auto& each) { return plan_of(each); }, load));
        } catch (const Error& error) {
          const auto title = std::visit([](const auto& each) { return title_of(each); }, load);
          const std::lock_guard lock(mutex);
          failures.emplace(number, concat(title, " for ", own.target.name(), ": ", error.what()));
        }
        ++done;
      }});
    }
  }

  // An image may set the variables of its servers already while it is being built.
  LoadContext context = contexts.at(0);
  context.is_compiling_forbidden = false;
  context.cache.bundles = nullptr;
  context.poll = [&, poll = context.poll] {
    progress(done, tasks.size());
    poll();
  };
  run_side_by_side(context, tasks);
  for (auto& [number, failure] : failures) result.failures.push_back(std::move(failure));
  return result;
}

}  // namespace cubinet::detail
