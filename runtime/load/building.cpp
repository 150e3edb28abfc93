#include "runtime/load/building.hpp"

#include <atomic>
#include <deque>
#include <future>
#include <thread>

#include "runtime/base/on_exit.hpp"
#include "runtime/base/platform/limits.hpp"
#include "runtime/binary/device_link.hpp"
#include "runtime/binary/given_binaries.hpp"
#include "runtime/extension/cut_kernels.hpp"
#include "runtime/extension/host_library.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/extension/shared_head.hpp"
#include "runtime/kernels/kernel_pass.hpp"
#include "runtime/load/precompiled.hpp"
#include "runtime/load/scheduler.hpp"

namespace cubinet::detail {
namespace {

/// What Clang's parse of a file tells the compiles of its kernels.
struct Findings {
  Lessons lessons;
  KernelRoll roll;
  std::string report;  ///< still encoded
};

/// Counts an extension's kernels as its files are parsed, to tell whether they are deferred.
class Census {
 public:
  explicit Census(const Plan& plan) : plan_(plan), left_(plan.files.size()) {}

  void add_file(std::size_t kernels) {
    kernels_ += kernels;
    --left_;
  }

  /// Once it is true, it stays so.
  [[nodiscard]] bool defers() const { return plan_.defers(kernels_); }
  [[nodiscard]] bool may_defer() const { return plan_.defers(SIZE_MAX); }
  [[nodiscard]] bool is_settled() const { return left_ == 0 || defers() || !may_defer(); }

 private:
  const Plan& plan_;
  std::atomic<std::size_t> left_;
  std::atomic<std::size_t> kernels_ = 0;
};

/// Builds the artifacts of one of an extension's files. Its two steps may run side by side, as long
/// as no file's host step starts after a device step.
class FileBuild {
 public:
  FileBuild(const Plan& plan, std::size_t index, Products::File& products, Census& census,
            Progress* progress)
      : plan_(plan), index_(index), products_(products), census_(census), progress_(progress) {
    if (products.host) end_host_step();
  }

  void build_host_code(PrecompiledHeaders* headers, bool shares_its_head,
                       const LoadContext& context) {
    const OnExit on_exit([this] { end_host_step(); });
    products_.host = build_artifact(context, plan_.host(index_), [&](Compilation& compilation) {
      const Plan::File& file = plan_.files[index_];
      LoadContext renewing = context;
      renewing.poll = compilation.context().poll;
      const ClangRun how{.kind = Job::Kind::host_object,
                         .is_cuda = file.is_cuda,
                         .precompiled = headers->obtain(renewing, file),
                         .shares_its_head = shares_its_head};
      return compile_host_object(compilation, how,
                                 [this](const Sections& early) { publish_findings(&early); });
    });
  }

  void build_device_code(const LoadContext& context) {
    while (!has_findings(std::chrono::milliseconds(20))) context.poll();
    const std::optional<Findings>& findings = findings_.get();
    if (!findings || is_deferred(context)) return;
    const bool is_split = should_split(context, findings->roll);
    if (census_.may_defer()) expect_passes(findings->roll, is_split);
    // A file that has groups is compiled whole after all if one of them cannot stand alone.
    auto whole = is_split ? fetch_artifact(context, plan_.whole(index_), context.own_builder())
                          : std::nullopt;
    if (!whole && is_split) products_.device = build_groups(context, *findings);
    if (!whole && products_.device.empty()) whole = build_whole(context, *findings);
    if (whole) products_.device.push_back(std::move(*whole));
  }

  /// Waits for the host step, and tells whether it has succeeded.
  [[nodiscard]] bool has_host_code(const CompileContext& context) const {
    while (host_end_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
      context.poll();
    return products_.host.has_value();
  }

 private:
  void end_host_step() {
    publish_findings(products_.host ? &products_.host->entry.sections : nullptr);
    host_ending_.set_value();
  }

  /// `sections` are null after a failure.
  void publish_findings(const Sections* sections) {
    if (has_findings()) return;
    std::optional<Findings> findings;
    if (sections != nullptr) {
      findings = {lessons_in(*sections), roll_in(*sections), sections->at("report")};
      if (plan_.links_device_code()) findings->roll.groups = 0;
      if (!census_.may_defer() && plan_.files[index_].is_cuda && products_.device.empty())
        expect_passes(findings->roll, findings->roll.is_large());
    }
    census_.add_file(findings ? findings->roll.hashes.size() : 0);
    promise_.set_value(std::move(findings));
  }

  /// As soon as they are certain, so that a long pre-warming shows how much is left.
  void expect_passes(const KernelRoll& roll, bool is_split) const {
    if (progress_ != nullptr) progress_->expect(is_split && roll.groups != 0 ? roll.groups : 1);
  }

  [[nodiscard]] bool has_findings(std::chrono::milliseconds patience = {}) const {
    return findings_.wait_for(patience) == std::future_status::ready;
  }

  /// Waits for as many other files as it takes to know.
  [[nodiscard]] bool is_deferred(const CompileContext& context) const {
    for (; !census_.is_settled(); context.poll())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return census_.defers();
  }

  /// Each group reads the headers again, so splitting a small file pays only on idle cores, and
  /// only if someone is waiting. But another machine may have left its groups in the remote.
  [[nodiscard]] bool should_split(const LoadContext& context, const KernelRoll& roll) const {
    if (roll.groups == 0 || roll.is_large()) return roll.groups != 0;
    const std::size_t files = std::ranges::count_if(plan_.files, &Plan::File::is_cuda);
    if (plan_.deferring != Plan::Deferring::never && roll.groups * files < compile_limit())
      return true;
    return fetch_artifact(context, plan_.group(index_, 0, roll.groups), context.own_builder())
        .has_value();
  }

  [[nodiscard]] std::optional<Built> build_whole(const LoadContext& context,
                                                 const Findings& findings) const {
    return build_artifact(context, plan_.whole(index_), [&](Compilation& compilation) {
      compilation.adopt(findings.lessons);
      return compile_all_kernels(compilation, decode_clang_report(findings.report),
                                 plan_.links_device_code());
    });
  }

  /// Empty unless each can stand alone.
  [[nodiscard]] std::vector<Built> build_groups(const LoadContext& context,
                                                const Findings& findings) const {
    const std::size_t count = findings.roll.groups;
    std::vector<Built> groups(count);
    std::atomic<bool> all_stand_alone = true;
    const auto build_group = [&](std::size_t group, const LoadContext& own) {
      const auto turn = WorkerPool::wait_for_a_core(own.poll);
      if (!all_stand_alone) return;
      auto built =
          build_artifact(own, plan_.group(index_, group, count), [&](Compilation& compilation) {
            compilation.adopt(findings.lessons);
            const Selection selection = findings.roll.group(group);
            const auto is_wanted = [&] { return all_stand_alone.load(); };
            return compile_some_kernels(compilation, decode_clang_report(findings.report),
                                        selection.symbols, is_wanted);
          });
      if (built) groups[group] = std::move(*built);
      if (!built) all_stand_alone = false;
    };
    std::vector<Task> tasks;
    for (std::size_t group = 0; group < count; ++group)
      tasks.push_back({std::bind_front(build_group, group)});
    run_side_by_side(context, tasks);
    if (!all_stand_alone) groups.clear();
    return groups;
  }

  const Plan& plan_;
  std::size_t index_;
  Products::File& products_;
  Census& census_;
  Progress* progress_;
  std::promise<std::optional<Findings>> promise_;
  std::shared_future<std::optional<Findings>> findings_ = promise_.get_future();
  std::promise<void> host_ending_;
  std::shared_future<void> host_end_ = host_ending_.get_future();
};

void link_library(const LoadContext& context, const Plan& plan, Products& products) {
  std::vector<HostObject> objects;
  for (std::size_t i = 0; i < plan.files.size(); ++i)
    objects.push_back({plan.files[i].unit.get(), &products.files[i].host.value().entry.sections});
  products.library = build_artifact(
      context, library_artifact(plan, products), [&](const Compilation& compilation) {
        return link_host_library(compilation.context(), objects, plan.link_inputs);
      });
}

/// For each file, whether so many have its head that some worker will compile two of them. A
/// C++ file's head is mostly precompiled, and costs less than a copy of the worker does.
std::vector<bool> heads_to_share(const Plan& plan, const Products& products) {
  Fields heads;
  for (std::size_t i = 0; i < plan.files.size(); ++i) {
    const bool may_share = plan.files[i].is_cuda && !products.files[i].host;
    heads.push_back(may_share ? head_of(plan.files[i].unit->tree) : "");
  }
  const unsigned workers = compile_limit();
  std::vector<bool> answers;
  for (const std::string& head : heads)
    answers.push_back(!head.empty() && std::ranges::count(heads, head) > workers);
  return answers;
}

void build_files(const LoadContext& context, const Plan& plan, Products& products) {
  Census census(plan);
  PrecompiledHeaders headers;
  const std::vector<bool> shares = heads_to_share(plan, products);
  std::deque<FileBuild> builds;
  std::vector<Task> tasks;
  std::vector<Task> device_tasks;
  // The C++ files come first, since they are quick and hold most of what may be refused.
  for (const bool is_cuda : {false, true}) {
    for (std::size_t i = 0; i < plan.files.size(); ++i) {
      if (plan.files[i].is_cuda != is_cuda) continue;
      FileBuild* build = &builds.emplace_back(plan, i, products.files[i], census, context.progress);
      if (!products.files[i].host)
        tasks.push_back(
            {std::bind_front(&FileBuild::build_host_code, build, &headers, shares[i]), false, i});
      if (is_cuda && products.files[i].device.empty())
        device_tasks.push_back({std::bind_front(&FileBuild::build_device_code, build), true, i});
    }
  }
  const bool links = plan.is_whole_extension && !products.library;
  if (context.progress != nullptr) context.progress->expect(tasks.size() + (links ? 1 : 0));
  tasks.insert(tasks.end(), device_tasks.begin(), device_tasks.end());
  const auto link_host_code = [&](const LoadContext& own) {
    const auto is_ready = [&](const FileBuild& each) { return each.has_host_code(own); };
    if (std::ranges::all_of(builds, is_ready)) link_library(own, plan, products);
  };
  if (links) tasks.push_back({link_host_code, false, plan.files.size()});
  run_side_by_side(context, tasks);
}

/// Host code has its own symbols for what is linked.
void add_host_names(const Sections& relocatable, std::size_t file, DeviceCode& linked) {
  if (!relocatable.contains("names")) return;
  const Fields pairs = decode_fields(relocatable.at("names")).value_or(Fields());
  Renamings added;
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2)
    added[renaming_key(file, pairs[i])] = linked.linked_name(file, pairs[i + 1]);
  added.merge(linked.renamings);
  linked.renamings = std::move(added);
}

void build_link(const LoadContext& context, const Plan& plan, Products& products) {
  std::vector<RelocatableFile> files(plan.files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!plan.files[i].is_cuda) continue;
    if (products.files[i].device.empty()) return;
    files[i] = {plan.files[i].unit->tree.files()[0].name,
                products.files[i].device[0].entry.sections.at("ptx")};
  }
  products.linked =
      build_artifact(context, link_artifact(plan, products), [&](const Compilation& compilation) {
        DeviceCode code = link_device_code(compilation, std::move(files));
        for (std::size_t i = 0; i < products.files.size(); ++i) {
          for (const Built& each : products.files[i].device)
            add_host_names(each.entry.sections, i, code);
        }
        if (!plan.kernel) return to_sections(code);
        std::vector<DeviceCode> described;
        for (const Products::File& file : products.files)
          described.push_back(to_device_code({file.device[0].entry.sections}, context.target));
        describe_linked(code, std::move(described));
        return to_sections(code);
      });
}

void build_kernels(const LoadContext& context, const Plan& plan, Products& products) {
  const auto build = [&](std::size_t file, const LoadContext& own) {
    if (!products.files[file].device.empty()) return;
    auto built = build_artifact(own, plan.whole(file), [&](Compilation& compilation) {
      return suffix_of(compilation.unit().tree.files()[0].path) == ".ptx"
                 ? assemble(compilation, plan.kernel.value_or(""))
                 : compile_kernels(compilation, plan.kernel_in(file), plan.links_device_code());
    });
    if (built) products.files[file].device.push_back(std::move(*built));
  };
  if (plan.files.size() == 1) return build(0, context);
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < plan.files.size(); ++i) tasks.push_back({std::bind_front(build, i)});
  run_side_by_side(context, tasks);
}

}  // namespace

void build_misses(const LoadContext& context, const Plan& plan, Products& products) {
  (plan.kernel ? build_kernels : build_files)(context, plan, products);
  if (plan.links_device_code()) build_link(context, plan, products);
}

}  // namespace cubinet::detail
