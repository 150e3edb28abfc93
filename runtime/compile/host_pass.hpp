// Compiles the host code of an extension's file to the IR.
#pragma once

#include "runtime/compile/kernel_groups.hpp"
#include "runtime/ir/module.hpp"

namespace cubinet::detail {

Sections compile_host_code(Compilation& compilation, bool is_cuda);

// What its sections hold.
ir::Module module_in(const Sections& host);
Lessons lessons_in(const Sections& host);

/// Whether it uses a variable that it only declares. Only its kernels can show whether that is one
/// on the device.
bool has_extern_variables(const Sections& host);

}  // namespace cubinet::detail
