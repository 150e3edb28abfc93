// Asks the compiler for parameter types. The other half is runtime/stand_ins/probe.h.
#pragma once

#include <cubinet/signature.hpp>
#include <string>
#include <vector>

namespace cubinet::detail {

/// A name expression whose lowered name describes the parameters of `function_type`.
std::string probe_expression(const std::string& function_type);

/// Those parameters, without their names and sizes.
std::vector<Parameter> read_probe(const std::string& lowered_name);

}  // namespace cubinet::detail
