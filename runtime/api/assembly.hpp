#pragma once

#include "runtime/load/engine.hpp"

namespace cubinet::detail {

/// An engine that records its loads. `remote` may be null.
std::shared_ptr<Engine> make_engine(std::shared_ptr<Remote> remote = nullptr,
                                    StatusLine::Write write_status = write_to_a_terminal);

}  // namespace cubinet::detail
