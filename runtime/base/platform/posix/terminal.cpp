#include "runtime/base/platform/terminal.hpp"

#include <unistd.h>

#include <cstdio>

namespace cubinet::detail {

std::vector<std::string> program_arguments(int count, char** values) {
  return {values + 1, values + count};
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool errors_go_to_a_terminal() { return ::isatty(STDERR_FILENO) != 0; }

}  // namespace cubinet::detail
