// What a cubin says of its own kernels and variables.
#pragma once

#include "runtime/cubin/elf.hpp"

namespace cubinet::detail::cubin {

struct Kernel {
  std::string symbol;
  std::vector<std::size_t> parameter_sizes{};
  int registers = 0;
  int shared_mem = 0;
  int max_threads = 0;  ///< from `__launch_bounds__`, or 0
};

struct Variable {
  std::string symbol;
  std::size_t size;
};

struct Contents {
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
};

Contents read_contents(const Elf& elf);

}  // namespace cubinet::detail::cubin
