// Says why a load missed, by comparing it with the nearest entry that there is.
#pragma once

#include "runtime/load/artifact.hpp"

namespace cubinet::detail {

struct Miss {
  Artifact artifact;
  std::string builder;
};

/// An entry's section `inputs`. `tree` is the unit's, as its compile left it.
std::string describe_inputs(const SourceTree& tree, const Artifact& artifact, Target target);

std::string explain_miss(const LoadContext& context, const Miss& miss);

/// Says which bundle has another cubinet's host code for a source of that name, unless one has
/// this cubinet's.
std::optional<std::string> outdated_bundle(const LoadContext& context, const Artifact& host);

/// Throws the error for a miss that cannot be compiled.
[[noreturn]] void refuse_miss(const LoadContext& context, const Miss& miss);

/// Completes "the bundle has ...", if all its host code, or all of that source's, is of no use
/// here.
std::optional<std::string> foreign_host_code(const Bundle& bundle, std::string_view source = {});

}  // namespace cubinet::detail
