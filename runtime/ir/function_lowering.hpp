// Turns one PTX function into instructions.
#pragma once

#include <functional>

#include "runtime/ir/position_table.hpp"

namespace cubinet::detail::ir {

/// Gives the index of a symbol outside the function, or throws `ptx::Unreadable`.
using FindSymbol = std::function<Index(std::string_view)>;

/// Fills in the value, relocations and refusals of `symbol`. It goes on past a statement that it
/// refuses, to find the others, and the function's code is then only a trap.
void lower_function(const ptx::Function& source, Symbol& symbol, PositionTable& positions,
                    const FindSymbol& find_symbol);

}  // namespace cubinet::detail::ir
