#include "runtime/api/assembly.hpp"
#include "runtime/cli/command_line.hpp"

int main(int argc, char** argv) {
  return cubinet::detail::run_command_line(cubinet::detail::program_arguments(argc, argv),
                                           {cubinet::detail::make_engine(), {}});
}
