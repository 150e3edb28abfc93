#pragma once

#include <memory>

#include "cache/remote.hpp"

namespace cubinet::python {

/// The client in cubinet/_core/remote.py.
std::shared_ptr<detail::Remote> make_remote();

}  // namespace cubinet::python
