#include "runtime/ptx/outline.hpp"

#include <map>

#include "runtime/base/text.hpp"

namespace cubinet::detail::ptx {
namespace {

std::vector<Storage> read_parameters(Reader& reader) {
  std::vector<Storage> parameters;
  if (!reader.accept("(")) return parameters;
  while (!reader.accept(")")) {
    reader.accept(",");
    reader.expect(".param");
    parameters.push_back(read_storage(reader));
  }
  return parameters;
}

Function read_function(Reader& reader, const char* start, Linkage linkage, bool is_kernel) {
  Function function;
  function.linkage = linkage;
  function.is_kernel = is_kernel;
  if (const auto results = read_parameters(reader); !results.empty()) function.result = results[0];
  function.name = reader.next();
  function.parameters = read_parameters(reader);
  while (reader.peek() != "{" && reader.peek() != ";") {
    const auto directive = reader.next();
    if (directive == ".pragma") reader.rest_of_statement();
    if (directive != ".maxntid") continue;
    std::uint64_t threads = reader.number();
    while (reader.accept(",")) threads *= reader.number();
    function.max_threads = static_cast<int>(threads);
  }
  function.head = {start, reader.peek().data()};
  if (!reader.accept(";")) function.body = reader.braces();
  return function;
}

Variable read_variable(Reader& reader, const char* start, Linkage linkage, std::string_view space) {
  Variable variable{read_storage(reader), linkage, space, {}, {}};
  reader.accept("=");
  variable.initializer = reader.rest_of_statement();
  variable.text = {start, variable.initializer.data() + variable.initializer.size()};
  return variable;
}

}  // namespace

Storage read_storage(Reader& reader) {
  Storage storage;
  while (reader.peek().starts_with('.')) {
    const auto word = reader.next().substr(1);
    if (word == "align") {
      // After the type, it describes what a pointer points to.
      const auto alignment = reader.number();
      if (storage.type.empty()) storage.alignment = alignment;
    } else if (word == "attribute") {
      while (!reader.accept(")")) reader.next();
    } else if (type_size(word) != 0) {
      storage.type = word;
    }
  }
  storage.name = reader.next();
  storage.size = type_size(storage.type);
  if (storage.size == 0) throw Unreadable(concat("the type of '", storage.name, "'"));
  if (storage.alignment == 0) storage.alignment = storage.size;
  while (reader.accept("[")) {
    storage.size *= reader.peek() == "]" ? 0 : reader.number();
    reader.expect("]");
  }
  return storage;
}

Outline read_outline(std::string_view text) {
  Outline outline;
  Reader reader(text);
  while (!reader.done()) {
    const char* start = reader.peek().data();
    const Linkage linkage = reader.accept(".visible") || reader.accept(".common") ? Linkage::visible
                            : reader.accept(".weak")                              ? Linkage::weak
                            : reader.accept(".extern") ? Linkage::external
                                                       : Linkage::internal;
    const auto word = reader.next();
    if (word == ".func" || word == ".entry") {
      outline.functions.push_back(read_function(reader, start, linkage, word == ".entry"));
    } else if (is_one_of(word, {".global", ".const", ".shared"})) {
      outline.variables.push_back(read_variable(reader, start, linkage, word));
    } else if (is_one_of(word, {".file", ".version", ".target", ".address_size"})) {
      reader.rest_of_line();
    } else if (word == ".section") {
      reader.next();
      reader.braces();
    } else if (word == ".pragma" || word == ".alias") {
      reader.rest_of_statement();
    } else {
      throw Unreadable(concat("the PTX directive '", word, "'"));
    }
  }
  return outline;
}

std::vector<const Variable*> used_variables(const Outline& outline) {
  std::multimap<std::string_view, const Variable*> unused;
  for (const Variable& variable : outline.variables)
    unused.emplace(variable.storage.name, &variable);
  std::vector<std::string_view> texts;
  for (const Function& function : outline.functions) texts.push_back(function.body.value_or(""));
  std::vector<const Variable*> used;
  while (!texts.empty() && !unused.empty()) {
    Reader reader(texts.back());
    texts.pop_back();
    while (!reader.done()) {
      const std::string_view word = reader.next();
      if (word[0] == '%') continue;
      while (const auto node = unused.extract(word))
        texts.push_back(used.emplace_back(node.mapped())->initializer);
    }
  }
  return used;
}

}  // namespace cubinet::detail::ptx
