// One of CUDA's libraries, as the worker calls it: by name, with 0 for success.
#pragma once

#include <stdexcept>

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

class WorkerLibrary {
 public:
  explicit WorkerLibrary(const Path& path) : library_(path) {}

  [[nodiscard]] void* address_of(const std::string& name) const {
    return library_.find(name.c_str());
  }
  [[nodiscard]] bool has(const std::string& name) const { return address_of(name) != nullptr; }

  template <class... Arguments>
  int call(const std::string& name, Arguments... arguments) const {
    int (*function)(Arguments...) = nullptr;
    if (!library_.bind(function, name.c_str())) throw std::runtime_error("it has no " + name);
    return function(arguments...);
  }

  template <class... Arguments>
  void require(const std::string& name, Arguments... arguments) const {
    if (const int status = call(name, arguments...); status != 0)
      throw std::runtime_error(concat(name, " returned error ", status));
  }

 private:
  SharedLibrary library_;
};

inline std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  for (const auto& string : strings) pointers.push_back(string.c_str());
  return pointers;
}

}  // namespace cubinet::detail
