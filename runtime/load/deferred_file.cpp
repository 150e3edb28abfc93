#include "runtime/load/deferred_file.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/compile/host_pass.hpp"
#include "runtime/compile/kernel_pass.hpp"

namespace cubinet::detail {

DeferredFile::DeferredFile(LoadContext context, const Plan::File& file, const Entry& host)
    : context_(std::move(context)),
      plan_{{file}, {}},
      builder_(host.id.builder),
      roll_(roll_in(host.sections)) {
  // A bundle may have served it with an earlier target's host code.
  context_.target = Target::parse(host.id.target);
  if (builder_ == context_.own_builder()) lessons_ = lessons_in(host.sections);
}

std::vector<Artifact> DeferredFile::places_of(const std::string& symbol) const {
  std::vector<Artifact> places;
  if (roll_.alone(symbol)) places.push_back(plan_.alone(0, symbol));
  places.push_back(plan_.whole(0));
  if (roll_.groups != 0 && roll_.hashes.contains(symbol))
    places.push_back(plan_.group(0, roll_.group_of(symbol), roll_.groups));
  return places;
}

DeferredFile::Found DeferredFile::obtain(const std::string& symbol) const {
  for (const auto look : {find_artifact, fetch_artifact}) {
    for (const Artifact& place : places_of(symbol)) {
      if (auto built = look(context_, place, builder_)) return {place.kind, std::move(*built)};
    }
    if (!context_.cache.remote) break;
  }
  std::optional<Found> found;
  // Two releases may disagree on a name, or on the layout of an argument.
  if (builder_ == context_.own_builder())
    with_progress(context_, [&](const LoadContext& shown) { found = build(shown, symbol); });
  if (!found) refuse(symbol);
  return std::move(*found);
}

std::optional<DeferredFile::Found> DeferredFile::build(const LoadContext& context,
                                                       const std::string& symbol) const {
  if (const auto kernel = roll_.alone(symbol)) {
    const Artifact alone = plan_.alone(0, symbol);
    auto built = build_artifact(context, alone, [&](Compilation& compilation) {
      compilation.adopt(lessons_);
      return compile_alone(compilation, *kernel);
    });
    if (built) return Found{alone.kind, std::move(*built)};
  }
  const Artifact whole = plan_.whole(0);
  auto built = build_artifact(context, whole, [&](Compilation& compilation) {
    compilation.adopt(lessons_);
    return sections_of_whole(compilation.complete(kernel_pass(compilation)));
  });
  if (!built) return std::nullopt;
  return Found{whole.kind, std::move(*built)};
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
