#include "runtime/load/precompiled.hpp"

#include "runtime/base/platform/code_file.hpp"
#include "runtime/extension/clang_run.hpp"

namespace cubinet::detail {
namespace {

/// It has only those of the file's flags that change what the headers mean.
Artifact header_artifact(std::string text, const Plan::File& file) {
  const Flags& given = file.unit->flags;
  Flags flags;
  flags.standard = given.standard;
  flags.switches = given.switches;
  flags.host_options = given.host_options;
  std::erase_if(flags.host_options,
                [](const std::string& each) { return !each.starts_with("-m"); });
  Source source{Path()};
  source.text = std::move(text);
  Fields kind = host_dialect(flags);
  kind.insert(kind.begin(), {"precompiled", given.installed->identity});
  Artifact artifact{std::make_shared<const Unit>(source, std::move(flags)), std::move(kind)};
  artifact.shown_name = "torch's headers";
  artifact.shown_kind = concat("for ", file.is_cuda ? "CUDA" : "C++", ", once");
  return artifact;
}

}  // namespace

Path PrecompiledHeaders::obtain(const LoadContext& context, const Plan::File& file) {
  auto text = installed_header_text(context, *file.unit, file.is_cuda);
  if (!text) return {};
  Fields key{*text, concat(file.unit->flags.standard)};
  const Artifact artifact = header_artifact(std::move(*text), file);
  for (const Fields& more : {artifact.kind, artifact.dialect})
    key.insert(key.end(), more.begin(), more.end());
  std::unique_lock lock(mutex_);
  if (!held_.contains(key)) {
    lock.unlock();
    LoadContext own = context;
    own.cache.bundles = nullptr;
    own.cache.remote = nullptr;
    const auto built =
        build_artifact(own, artifact, [&](const Compilation& run) -> std::optional<Sections> {
          auto bytes = precompile_installed_header(run.context(), *file.unit, file.is_cuda);
          if (!bytes) return std::nullopt;
          Sections sections;
          sections["header"] = std::move(*bytes);
          return sections;
        });
    lock.lock();
    if (!built) return {};  // the file's own compile says why
    if (!held_.contains(key))
      held_[key] = hold_in_memory("torch's headers", built->entry.sections.at("header"));
  }
  return *held_.at(key);
}

}  // namespace cubinet::detail
