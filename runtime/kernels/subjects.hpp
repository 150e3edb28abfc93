// The kernels and variables of a source that was compiled whole, and their probes.
#pragma once

#include "runtime/kernels/kernel_names.hpp"
#include "runtime/ptx/outline.hpp"

namespace cubinet::detail {

/// A kernel or a variable, found in the PTX and waiting for its type.
struct Subject {
  std::string name;
  std::string function_type;
  const ptx::Function* kernel;
  const ptx::Variable* variable;
};

std::vector<Subject> subjects_in(const ptx::Outline& outline, const Declarations& declarations);

/// Has `pass` probe the kernels that the tokens show, if each has a plain name of its own.
void probe_ahead(const Unit& unit, Pass& pass);
/// A probe for each subject, if that pass has given them all.
std::optional<Fields> probes_in(const JobResult& result, const Pass& pass,
                                const std::vector<Subject>& subjects);

/// The same, by a pass of its own. Those that C++ cannot name from outside, such as a kernel
/// instantiated on a lambda, are removed and noted in the log.
Fields probe_subjects(Compilation& compilation, std::vector<Subject>& subjects, std::string& log);

}  // namespace cubinet::detail
