// The errors that pass between host code and the embedder.
#pragma once

#include <exception>
#include <stdexcept>

#include "runtime/base/text.hpp"

namespace cubinet::detail::host {

/// Host code has thrown or failed a check.
struct Raised : std::runtime_error {
  explicit Raised(const std::string& message, std::string class_name = "RuntimeError")
      : runtime_error(message), type(std::move(class_name)) {}

  std::string type;  ///< the name of the error's class, for the embedder
};

/// Unlike any other `Raised`, host code may catch it.
struct Thrown : Raised {
  /// `class_names` are as stand_ins/library_abi.h has them.
  Thrown(const std::string& message, const std::string& class_names)
      : Raised(message, class_names.substr(0, class_names.find(' '))),
        classes(type == class_names ? concat(type, " c10::Error c10::", type) : class_names) {}

  std::string classes;
};

/// An error of the runtime's or the embedder's, such as Ctrl-C, on its way through host code.
/// Only `catch (...)` can stop it.
struct Uncatchable {
  std::exception_ptr original;
};

}  // namespace cubinet::detail::host
