// Asks the compiler for parameter types. The other half is runtime/stand_ins/probe.h.
#pragma once

#include <cubinet/signature.hpp>

#include "runtime/compile/compilation.hpp"

namespace cubinet::detail {

/// A name expression whose lowered name describes the parameters of `function_type`.
std::string probe_expression(const std::string& function_type);

/// Has the probes of `pass` list the members of structs, if the source may have any.
void list_members(const Unit& unit, Pass& pass);

/// Those parameters, without their names and sizes.
std::vector<Parameter> read_probe(const std::string& lowered_name);

}  // namespace cubinet::detail
