#include "runtime/glue/private_variables.hpp"

#include "runtime/ptx/outline.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail::glue {

void keep_device_variables_private(std::string& glue, const DeviceCode& kernels) {
  constexpr std::string_view mark = ".extern";
  // Each variable has a line. They come after the names of files, and before the functions.
  for (std::size_t at = 0; at < glue.size();) {
    const std::string_view line = std::string_view(glue).substr(at, glue.find('\n', at) - at);
    if (!line.starts_with(".file") && (contains(line, ".func") || contains(line, ".entry"))) return;
    ptx::Reader reader(line);
    if (reader.accept(mark) &&
        (reader.accept(".const") ||
         (reader.accept(".global") &&
          kernels.used_variables.contains(std::string(ptx::read_storage(reader).name)))))
      std::fill_n(glue.begin() + static_cast<std::ptrdiff_t>(at), mark.size(), ' ');
    at += line.size() + 1;
  }
}

}  // namespace cubinet::detail::glue
