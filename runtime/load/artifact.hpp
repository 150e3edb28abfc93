// One result of the compiler, which is one entry of the cache.
#pragma once

#include "runtime/base/text.hpp"
#include "runtime/compile/compilation.hpp"
#include "runtime/load/load_context.hpp"

namespace cubinet::detail {

struct Artifact {
  std::shared_ptr<const Unit> unit;
  Fields kind;  ///< the pass, and whatever else besides the unit decides its result
  Fields dialect = unit->flags.dialect();
  std::string shown_kind = join(kind, " ");
  std::string shown_name = unit->tree.files()[0].name;

  /// For people.
  [[nodiscard]] std::string label() const;
};

struct Built {
  Entry entry;
  bool from_cache = false;
  std::size_t distance = 0;  ///< as in `Cache::Found`
};

/// Those whose entry of the artifact is in a bundle, and can run here.
Fields bundled_builders(const LoadContext& context, const Artifact& artifact);

/// Looks only on this machine, so it never waits.
std::optional<Built> find_artifact(const LoadContext& context, const Artifact& artifact,
                                   const std::string& builder);

/// The same, but it asks the remote too.
std::optional<Built> fetch_artifact(const LoadContext& context, const Artifact& artifact,
                                    const std::string& builder);

/// It gives nothing if the artifact has turned out to be of no use.
using Compile = std::function<std::optional<Sections>(Compilation&)>;

/// Calls `compile` only if no tier has the artifact, and then stores what that gives. The result
/// is nothing if that gives nothing, or if compiling is forbidden. There must be a toolchain.
std::optional<Built> build_artifact(const LoadContext& context, const Artifact& artifact,
                                    const Compile& compile);

/// The same context, whose log and dump folder are the artifact's own.
CompileContext reporting_on(const LoadContext& context, const Artifact& artifact);

}  // namespace cubinet::detail
