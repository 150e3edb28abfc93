#include "runtime/compile/call_folding.hpp"

#include <map>
#include <set>

#include "runtime/base/text.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::glue {
namespace {

struct StoredArgument {
  std::size_t declared_at = 0;  ///< a line
  std::size_t size = 0;
  std::size_t stored_at = 0;
  std::string value{};  ///< empty unless it can stand for the parameter at the call
};
using StoredArguments = std::map<std::string_view, StoredArgument>;

/// Notes `st.param.b32 [name], value;` if it fills the whole of `name`.
void note_store(ptx::Reader reader, std::size_t line, StoredArguments& arguments) {
  const std::size_t size = ptx::type_size(reader.next().substr(std::size("st.param")));
  reader.expect("[");
  const auto found = arguments.find(reader.next());
  if (found == arguments.end() || found->second.size != size || size > 8) return;
  if (reader.accept("+") && reader.number() != 0) return;
  reader.expect("]");
  reader.expect(",");
  const auto value = reader.rest_of_statement();
  if (!value.starts_with('%') && !value.starts_with('-') && !leading_number<std::uint64_t>(value))
    return;
  found->second.stored_at = line;
  found->second.value = value;
}

StoredArguments arguments_before(std::span<const std::string> lines, std::size_t call) {
  StoredArguments arguments;
  for (std::size_t line = 0; line < call; ++line) {
    ptx::Reader reader(lines[line]);
    if (reader.accept(".param")) {
      const ptx::Storage storage = ptx::read_storage(reader);
      arguments[storage.name] = {line, storage.size};
    } else if (reader.peek().starts_with("st.param.")) {
      note_store(reader, line, arguments);
    } else if (reader.peek() != ".loc") {
      // It may change a register that was stored.
      for (auto& [name, argument] : arguments) argument.value.clear();
    }
  }
  return arguments;
}

}  // namespace

std::string fold_call(std::span<const std::string> lines) {
  const std::string whole = join(lines, "\n");
  const auto first = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
    return is_one_of(ptx::Reader(line).peek(), {"call", "call.uni"});
  });
  const auto last =
      std::find_if(first, lines.end(), [](const std::string& line) { return line.ends_with(';'); });
  if (last == lines.end()) return concat("{\n", whole, "\n}");

  std::map<std::string_view, int> mentions;
  for (ptx::Reader reader(whole); !reader.done();) ++mentions[reader.next()];
  const StoredArguments arguments = arguments_before(lines, first - lines.begin());
  const std::string statement = join(std::span(first, last + 1), " ");
  std::set<std::size_t> dropped;
  std::string call;
  for (ptx::Reader reader(statement); !reader.done();) {
    std::string_view token = reader.next();
    // Any mention beyond the declaration, the store and this one needs the memory.
    if (const auto found = arguments.find(token);
        found != arguments.end() && !found->second.value.empty() && mentions[token] == 3) {
      dropped.insert({found->second.declared_at, found->second.stored_at});
      token = found->second.value;
    }
    call += concat(token, call.empty() ? " " : "");
  }

  std::vector<std::string_view> kept;
  bool needs_scope = false;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line == first) {
      kept.push_back(call);
      line = last;
    } else if (!dropped.contains(line - lines.begin()) &&
               (*line != ".reg .b32 temp_param_reg;" || mentions["temp_param_reg"] > 1)) {
      kept.push_back(*line);
      needs_scope |= !line->starts_with(".loc ");
    }
  }
  return needs_scope ? concat("{\n", join(kept, "\n"), "\n}") : join(kept, "\n");
}

}  // namespace cubinet::detail::glue
