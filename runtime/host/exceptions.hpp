// What host code throws, and what its handlers are shown.
#pragma once

#include <exception>

#include "runtime/stand_ins/exception_abi.h"
#include "runtime/vm/code.hpp"

namespace cubinet::detail::host {

/// Unlike any other `Raised`, host code may catch it.
struct Thrown : vm::Raised {
  /// `class_names` are as stand_ins/throw.h has them.
  Thrown(const std::string& message, const std::string& class_names, void* its_object = nullptr);

  std::string classes;
  void* object;
};

/// An error of the runtime's or the embedder's, such as Ctrl-C, on its way through machine code.
/// Only `catch (...)` can stop it.
struct Uncatchable {
  std::exception_ptr original;
};

/// An exception whose handler has not ended.
struct Caught {
  std::exception_ptr original;
  Thrown thrown;
  cubinet_abi::Exception shown{};
};

}  // namespace cubinet::detail::host
