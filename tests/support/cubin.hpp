// Reads a cubin's ELF tables, as the real driver does. cubinet itself never looks inside a cubin,
// so this is an independent witness to its parameter layouts.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

struct Cubin {
  struct Kernel {
    std::vector<std::size_t> parameter_sizes;
    int shared_mem = 0;
    int max_threads = 1024;
  };

  explicit Cubin(const char* image);

  int capability = 0;
  int virtual_capability = 0;  ///< that of its PTX
  std::map<std::string, Kernel> kernels;
  std::map<std::string, std::string> variables;  ///< their bytes
};
