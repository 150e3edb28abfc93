// What one run of NVRTC is given.
#pragma once

#include "runtime/compile/compile_context.hpp"
#include "runtime/compile/lessons.hpp"
#include "runtime/compile/pass.hpp"
#include "runtime/compile/unit.hpp"
#include "runtime/headers/on_demand.hpp"
#include "runtime/headers/operator_list.hpp"

namespace cubinet::detail {

/// A unit, and all that its runs so far have shown.
struct Knowledge {
  explicit Knowledge(Unit given) : unit(std::move(given)) {}

  /// Without the host code that was left out.
  [[nodiscard]] SourceTree shown_tree() const;

  Unit unit;
  Lessons lessons;  ///< but for the includes, which the tree keeps

  // The rest holds for this compile alone.
  OperatorList operators = OperatorList::ours();
  OnDemand on_demand;
  std::size_t files_read = 0;            ///< for those two
  bool needs_libraries = false;          ///< see lean_prelude.hpp
  bool keeps_constants = false;          ///< see stand_ins/prelude.h
  std::set<std::string> absent_headers;  ///< empty ones stand in, to find the other errors
  bool is_settled = false;  ///< an attempt has succeeded, and the later ones must agree with it
};

/// What a job does without, and might need after all.
struct Omissions {
  bool is_lean = false;
  std::map<std::string, Switches> families;  ///< of the macros that it has, and could do without
};

struct NvrtcJob {
  Job job;
  Omissions omissions;
};

/// One with no source and no header.
Job bare_nvrtc_job(const CompileContext& context, const Unit& unit);

/// `known` gains the stand-ins that the unit's words call for.
NvrtcJob nvrtc_job(const CompileContext& context, const Pass& pass, Knowledge& known);

}  // namespace cubinet::detail
