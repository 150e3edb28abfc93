// A program's arguments and output, as UTF-8 whatever the system's code page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

/// Without the program's name.
std::vector<std::string> program_arguments(int count, char** values);

// Neither is buffered.
void print(std::string_view text);
void print_error(std::string_view text);

bool errors_go_to_a_terminal();

}  // namespace cubinet::detail
