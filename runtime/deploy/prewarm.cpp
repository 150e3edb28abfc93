#include "runtime/deploy/prewarm.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/load/deferred_file.hpp"
#include "runtime/load/header_choice.hpp"
#include "runtime/load/messages.hpp"
#include "runtime/load/scheduler.hpp"
#include "runtime/load/tuning.hpp"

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

/// The host code's own symbols for a recorded one, which another compiler may have spelled.
Fields symbols_for(const std::string& recorded, const Sections& host) {
  const ClangReport report = report_in(host);
  if (std::ranges::count(report.entities, recorded, &DeviceEntity::symbol) != 0) return {recorded};
  const auto name_of = [](const std::string& symbol) {
    return read_symbol(symbol).value_or(SymbolName{symbol, {}}).name;
  };
  const std::string name = name_of(recorded);
  Fields symbols;
  for (const DeviceEntity& each : report.entities) {
    if (contains(name, each.identifier) && name_of(each.symbol) == name)
      symbols.push_back(each.symbol);
  }
  // The names of lambdas differ too much to match, but all such kernels are compiled together.
  const auto unnamed = std::ranges::find(report.entities, "", &DeviceEntity::expression);
  if (symbols.empty() && unnamed != report.entities.end()) symbols.push_back(unnamed->symbol);
  return symbols;
}

/// The device code of the symbols that the request lists, in the files that were deferred.
std::vector<Built> obtain_recorded(const LoadContext& context, const ExtensionRequest& request,
                                   const Plan& plan, const Products& products) {
  std::mutex mutex;
  std::map<std::pair<std::size_t, Fields>, Built> found;
  const auto obtain_one = [&](const UsedSymbol& used, const LoadContext& own) {
    const auto turn = WorkerPool::wait_for_a_core(own.poll);
    const Entry& host = products.files[used.source].host.value().entry;
    const Fields symbols = symbols_for(used.symbol, host.sections);
    if (symbols.empty()) {
      return own.warn(concat(request.name, " has no ", readable(used.symbol), " for ",
                             own.target.name(), ", so that was left out. Record it again."));
    }
    for (const std::string& symbol : symbols) {
      auto [kind, built] =
          std::move(DeferredFile(own, plan.files[used.source], host).obtain(symbol)[0]);
      const std::lock_guard lock(mutex);
      const bool is_cached = built.from_cache;
      Built& kept = found.try_emplace({used.source, kind}, std::move(built)).first->second;
      kept.from_cache &= is_cached;
    }
  };
  std::vector<Task> tasks;
  for (const UsedSymbol& used : request.used) {
    if (products.files[used.source].is_deferred)
      tasks.push_back({std::bind_front(obtain_one, used)});
  }
  if (context.progress != nullptr) context.progress->expect(tasks.size());
  run_side_by_side(context, tasks);
  const auto has_code = [](const Products::File& file) { return !file.device.empty(); };
  const bool uses_whole_file = std::ranges::any_of(
      request.used, [&](const UsedSymbol& used) { return has_code(products.files[used.source]); });
  if (found.empty() && !uses_whole_file &&
      std::ranges::any_of(products.files, &Products::File::is_deferred)) {
    throw Error(
        "the manifest lists none of its kernels, so it could launch none.\nRecord a run "
        "that launches them with CUBINET_RECORD, or pre-warm with --kernels all.");
  }
  std::vector<Built> all;
  for (auto& [place, built] : found) all.push_back(std::move(built));
  return all;
}

Obtained obtain_load(const LoadContext& context, const Request& load, const PrewarmRules& rules) {
  if (const auto* extension = std::get_if<ExtensionRequest>(&load)) {
    return obtain_extension(context, *extension,
                            rules.only_recorded || (rules.only_checks && !extension->used.empty())
                                ? Plan::Deferring::if_large
                                : Plan::Deferring::never,
                            std::make_shared<FileShelf>());
  }
  const Plan plan = plan_of(std::get<KernelRequest>(load));
  return {plan, obtain(context, plan)};
}

}  // namespace

Prewarmed prewarm(const std::vector<LoadContext>& contexts, const std::vector<Request>& loads,
                  const PrewarmRules& rules) {
  Prewarmed result;
  std::mutex mutex;
  std::map<std::size_t, std::string> failures;
  std::atomic<std::size_t> done = 0;

  const auto carry_out = [&](const LoadContext& context, const Request& load) {
    if (const auto* kernel = std::get_if<KernelRequest>(&load);
        kernel != nullptr && kernel->tuned) {
      if (rules.only_checks &&
          !find_winner(context, KernelSources(*kernel), kernel->tuned->subject))
        throw Error(concat("it is not tuned for ", kernel->tuned->subject, '.'));
      Entry entry = keep_winner(context, KernelSources(*kernel), *kernel->tuned);
      const std::lock_guard lock(mutex);
      if (rules.keeps_entries) result.entries.push_back(std::move(entry));
      return;
    }
    const auto* extension = std::get_if<ExtensionRequest>(&load);
    auto [plan, products] = obtain_load(context, load, rules);
    tell_messages(context, plan, products);
    std::vector<Built> recorded;
    if (extension != nullptr) recorded = obtain_recorded(context, *extension, plan, products);
    auto all = products.all();
    for (const Built& each : recorded) all.push_back(&each);
    {
      const std::lock_guard lock(mutex);
      for (const Built* each : all) {
        ++(each->from_cache ? result.cached : result.compiled);
        if (rules.keeps_entries) result.entries.push_back(each->entry);
      }
    }
  };
  std::vector<Task> tasks;
  for (const Request& load : loads) {
    for (const LoadContext& chosen : contexts) {
      if (!chosen.toolchain && !rules.only_checks) throw ToolchainError(chosen.why_no_toolchain);
      tasks.push_back({[&, number = tasks.size()](LoadContext own) {
        own.target = chosen.target;
        own.toolchain = chosen.toolchain;
        try {
          carry_out(own, load);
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
  context.is_compiling_forbidden = rules.only_checks;
  if (!rules.only_checks) context.cache.bundles = nullptr;
  Progress progress;
  StatusLine line(context.write_status);
  context.progress = &progress;
  context.warn = [&, warn = context.warn](const std::string& warning) {
    line.show({});
    warn(warning);
  };
  context.poll = [&, poll = context.poll] {
    const std::string more = progress.describe();
    line.show(concat(done.load(), " of ", tasks.size(), " loads", more.empty() ? "" : ", ", more));
    poll();
  };
  run_side_by_side(context, tasks);
  for (auto& [number, failure] : failures) result.failures.push_back(std::move(failure));
  return result;
}

}  // namespace cubinet::detail
