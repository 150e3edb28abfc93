#include "runtime/ir/position_table.hpp"

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail::ir {

PositionTable::PositionTable(const ptx::Outline& outline, Sources& sources) : sources_(sources) {
  for (const auto& [number, name] : outline.files) {
    files_[number] = static_cast<Index>(sources.files.size());
    sources.files.emplace_back(name);
  }
  std::string_view label;
  for (ptx::Reader reader(outline.debug_strings); !reader.done();) {
    const auto word = reader.next();
    if (reader.accept(":")) label = word;
    if (const int code = leading_number(word).value_or(0); code != 0)
      strings_[label] += static_cast<char>(code);
  }
}

Index PositionTable::name_of_function(std::string_view symbol) {
  const auto [found, is_new] = functions_.try_emplace(symbol, sources_.functions.size());
  if (is_new) {
    const std::string text(symbol);
    sources_.functions.push_back(read_symbol(text).value_or(SymbolName{text, {}}).name);
  }
  return found->second;
}

// FILE LINE COLUMN, function_name LABEL, inlined_at FILE LINE COLUMN
Index PositionTable::read(std::string_view directive, std::string_view symbol) {
  ptx::Reader reader(directive);
  const auto read_place = [&] {
    Place place{};
    for (std::size_t i = 0; i < place.size() && !reader.done() && reader.peek() != ","; ++i)
      place[i] = reader.number();
    return place;
  };
  const Place place = read_place();
  Index caller = none;
  while (!reader.done()) {
    const auto word = reader.next();
    if (word == "function_name") symbol = strings_[reader.next()];
    if (word == "inlined_at") caller = latest_.try_emplace(read_place(), none).first->second;
  }
  const auto file = files_.find(place[0]);
  if (file == files_.end() || place[1] == 0) return latest_[place] = caller;
  const Position position{file->second, static_cast<std::int32_t>(place[1]),
                          name_of_function(symbol), caller};
  const auto [found, is_new] = known_.try_emplace(
      {position.file, position.line, position.function, caller}, sources_.positions.size());
  if (is_new) sources_.positions.push_back(position);
  return latest_[place] = found->second;
}

}  // namespace cubinet::detail::ir
