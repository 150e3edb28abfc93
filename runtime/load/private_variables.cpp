#include "runtime/load/private_variables.hpp"

#include "runtime/base/text.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::glue {

std::vector<std::string> keep_device_variables_private(std::string& glue,
                                                       const DeviceCode& kernels) {
  constexpr std::string_view mark = ".extern";
  std::vector<std::string> names;
  // Each variable has a line. They come after the names of files, and before the functions.
  for (std::size_t next = 0; next < glue.size();) {
    const std::size_t at = next;
    const std::string_view line = std::string_view(glue).substr(at, glue.find('\n', at) - at);
    next += line.size() + 1;
    if (!line.starts_with(".file") && (contains(line, ".func") || contains(line, ".entry"))) break;
    ptx::Reader reader(line);
    if (!reader.accept(mark) || !is_one_of(reader.peek(), {".const", ".global"})) continue;
    const bool is_constant = reader.next() == ".const";
    std::string name(ptx::read_storage(reader).name);
    if (!is_constant && !kernels.used_variables.contains(name)) continue;
    glue.replace(at, mark.size(), mark.size(), ' ');
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace cubinet::detail::glue
