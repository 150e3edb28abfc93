// What `CUBINET_LOG` and `CUBINET_DUMP` show of each run of the compiler.
#pragma once

#include "runtime/compile/compile_context.hpp"

namespace cubinet::detail {

/// Runs the job, which is run `number` of its compile, and reports it.
JobResult run_and_report(const CompileContext& context, const Path& library, const Job& job,
                         int number, const std::function<bool()>& is_wanted = nullptr,
                         const WorkerPool::Listener& listener = nullptr);

/// Writes a file in the context's dump folder, if it has one. A failure is a warning.
void dump(const CompileContext& context, const std::string& name, std::string_view text);

}  // namespace cubinet::detail
