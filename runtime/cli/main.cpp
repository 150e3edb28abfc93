#include "runtime/cli/command_line.hpp"

int main(int argc, char** argv) {
  return cubinet::detail::run_command_line({argv + 1, argv + argc},
                                           {std::make_shared<cubinet::detail::Engine>(), {}});
}
