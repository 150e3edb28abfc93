#include "runtime/cli/command_line.hpp"

int main(int argc, char** argv) {
  return cubinet::detail::run_command_line(cubinet::detail::program_arguments(argc, argv),
                                           {std::make_shared<cubinet::detail::Engine>(), {}});
}
