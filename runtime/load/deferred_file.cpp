#include "runtime/load/deferred_file.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/extension/cut_kernels.hpp"
#include "runtime/extension/host_object.hpp"

namespace cubinet::detail {
namespace {

struct TakesTooLong : std::exception {};

}  // namespace

DeferredFile::DeferredFile(LoadContext context, const Plan::File& file, const Entry& host)
    : context_(std::move(context)),
      plan_{{file}, {}},
      builder_(host.id.builder),
      roll_(roll_in(host.sections)) {
  // A bundle may have served it with an earlier target's host code.
  context_.target = Target::parse(host.id.target);
  if (builder_ == context_.own_builder()) lessons_ = lessons_in(host.sections);
  report_ = host.sections.at("report");
}

std::optional<Artifact> DeferredFile::own_place(const std::string& symbol) const {
  if (roll_.alone(symbol)) return plan_.alone(0, symbol);
  if (roll_.hashes.contains(symbol)) return plan_.alone(0, "with no name");
  return std::nullopt;
}

std::vector<Artifact> DeferredFile::places_of(const std::string& symbol) const {
  std::vector<Artifact> places;
  if (auto own = own_place(symbol)) places.push_back(std::move(*own));
  places.push_back(plan_.whole(0));
  if (roll_.groups != 0 && roll_.hashes.contains(symbol))
    places.push_back(plan_.group(0, roll_.group_of(symbol), roll_.groups));
  return places;
}

std::vector<DeferredFile::Found> DeferredFile::obtain(const std::string& symbol) const {
  std::vector<Found> found;
  for (const auto look : {find_artifact, fetch_artifact}) {
    for (const Artifact& place : places_of(symbol)) {
      if (auto built = look(context_, place, builder_)) return {{place.kind, std::move(*built)}};
    }
    if (!context_.cache.remote) break;
  }
  // Two releases may disagree on a name, or on the layout of an argument.
  if (builder_ == context_.own_builder()) {
    with_progress(context_, [&](const LoadContext& shown) {
      if (const auto patience = roll_.alone(symbol) ? batching_->decide_on_all() : std::nullopt)
        found = build_all(shown, symbol, *patience);
      if (found.empty()) found = build_alone(shown, symbol);
      if (found.empty()) found = build_whole(shown);
    });
  }
  if (found.empty()) refuse(symbol);
  return found;
}

std::vector<DeferredFile::Found> DeferredFile::build_all(LoadContext context,
                                                         const std::string& symbol,
                                                         double patience) const try {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(patience);
  context.poll = [=, poll = context.poll] {
    poll();
    if (std::chrono::steady_clock::now() > deadline) throw TakesTooLong();
  };
  std::vector<Built> parts = std::move(detail::obtain(context, plan_).files[0].device);
  if (parts.size() == 1) return {{plan_.whole(0).kind, std::move(parts[0])}};
  std::vector<Found> found;
  for (Built& part : parts)
    found.push_back({plan_.group(0, found.size(), parts.size()).kind, std::move(part)});
  std::swap(found.at(0), found.at(roll_.group_of(symbol)));
  return found;
} catch (const Blocked&) {
  return {};  // the fault may be another kernel's
} catch (const TakesTooLong&) {
  return {};
}

std::vector<DeferredFile::Found> DeferredFile::build_alone(const LoadContext& context,
                                                           const std::string& symbol) const {
  const auto place = own_place(symbol);
  if (!place) return {};
  const auto kernel = roll_.alone(symbol);
  const auto start = std::chrono::steady_clock::now();
  auto built = build_artifact(context, *place, [&](Compilation& compilation) {
    compilation.adopt(lessons_);
    Fields symbols{symbol};
    for (const auto& [other, number] : roll_.hashes) {
      if (!kernel && !number) symbols.push_back(other);
    }
    return compile_some_kernels(compilation, decode_clang_report(report_), symbols);
  });
  if (!built) return {};
  if (kernel && !built->from_cache) {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    batching_->note_single(time.count(), built->entry.sections.at("cubin").size());
  }
  return {{place->kind, std::move(*built)}};
}

std::vector<DeferredFile::Found> DeferredFile::build_whole(const LoadContext& context) const {
  const Artifact whole = plan_.whole(0);
  auto built = build_artifact(context, whole, [&](Compilation& compilation) {
    compilation.adopt(lessons_);
    return compile_all_kernels(compilation, decode_clang_report(report_), false);
  });
  if (!built) return {};
  return {{whole.kind, std::move(*built)}};
}

void DeferredFile::refuse(const std::string& symbol) const {
  const std::string cause = concat(roll_.hashes.contains(symbol) ? "the kernel " : "the variable ",
                                   read_symbol(symbol).value_or(SymbolName{symbol, {}}).name,
                                   " of ", plan_.files[0].unit->tree.files()[0].name,
                                   " is not cached for ", context_.target.name(), ".\n");
  const char* remedy =
      "Record a run that uses it with CUBINET_RECORD and run cubinet prewarm again, or pre-warm "
      "all the kernels.";
  if (context_.is_compiling_forbidden)
    throw CompileError(concat(cause, "CUBINET_COMPILE=never forbids compiling it. ", remedy));
  if (!context_.toolchain)
    throw ToolchainError(concat(cause, remedy, '\n', context_.why_no_toolchain));
  throw CompileError(concat(cause,
                            "Its host code is from a bundle that another NVRTC made, "
                            "so this one cannot add to it. ",
                            remedy));
}

}  // namespace cubinet::detail
