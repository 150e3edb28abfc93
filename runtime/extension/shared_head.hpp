// Projects spread a template's instances over many files, which differ only after their includes.
// Clang's worker then reads those once, and compiles each file in a copy of itself. That copy is
// just what a worker of the file's own would be by then, so the object has the same bytes.
#pragma once

#include "runtime/nvrtc/job.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// The file's first directives, through the last include among them, without comments. Empty if it
/// has no such head, or if that cannot be shared.
std::string head_of(const SourceTree& tree);

/// Moves the head out of the job's root file, whose offsets stay as they were.
Job with_a_shared_head(Job job);

}  // namespace cubinet::detail
