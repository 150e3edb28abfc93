#include "runtime/headers/operator_list.hpp"

#include <map>
#include <span>

#include "runtime/base/text.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {
namespace {

std::string_view name_in_row(std::string_view row) { return row.substr(0, row.find('\t')); }

const std::vector<std::string_view>& all_rows() {
  static const auto& rows = *new auto([] {
    auto lines = split(embedded_header("torch/operators.txt"), '\n');
    std::erase_if(lines, [](std::string_view line) { return line.empty() || line[0] == '#'; });
    return lines;
  }());
  return rows;
}

std::span<const std::string_view> rows_named(std::string_view name) {
  const auto& rows = all_rows();
  const auto [first, last] = std::equal_range(rows.begin(), rows.end(), name,
                                              [](std::string_view left, std::string_view right) {
                                                return name_in_row(left) < name_in_row(right);
                                              });
  return {first, last};
}

/// Calls `visit(word, the text after it)`.
template <class Visit>
void for_each_word(std::string_view text, Visit visit) {
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_word_character);
    end = std::find_if_not(start, text.end(), is_word_character);
    visit(std::string_view(start, end), std::string_view(end, text.end()));
  }
}

/// One row of the table, whose heading describes these columns.
struct Row {
  explicit Row(std::string_view row) {
    auto columns = split(row, '\t');
    columns.resize(6);
    name = columns[0], places = columns[1], result = columns[2], call = columns[3];
    if (!columns[4].empty()) parameters = split(columns[4], ';');
    if (!columns[5].empty()) returned = split(columns[5], ' ');
  }

  [[nodiscard]] std::string import_for(char place) const {
    return replace_all(concat(place == 't' ? "cubinet_torch." : "cubinet_aten.", call), ".", "J");
  }

  [[nodiscard]] std::string definition_for(char place, bool is_lazy) const {
    const auto names = split(call, '.');
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const auto type = parameters[i].substr(0, parameters[i].find('='));
      if (place == 'm' && names.at(i + 2) == "self") {
        passed.push_back(concat("const_cast<", type, ">(*this)"));
      } else {
        passed.push_back(concat("__", i));
        declared.push_back(concat(type, " __", i, parameters[i].substr(type.size())));
      }
    }
    std::vector<std::string> references;
    for (const auto index : returned)
      references.push_back(passed.at(leading_number(index).value()));
    passed.insert(passed.begin(), import_for(place));
    const std::string run = concat("__cubinet::call_operator<", returned.empty() ? result : "void",
                                   "> __CUBINET_CALL(", join(passed, ", "), ");");
    return concat(is_lazy ? "__CUBINET_LAZY " : "inline ", result, ' ', name, '(',
                  join(declared, ", "), ')', place == 'm' ? " const { " : " { ",
                  returned.empty()
                      ? "return " + run
                      : concat(run, " return ", returned.size() == 1 ? "(" : "::std::tie(",
                               join(references, ", "), ");"),
                  " }\n");
  }

  std::string_view name, places, result, call;
  std::vector<std::string_view> parameters, returned;
};

class OperatorText {
 public:
  /// `places` are those of the row's that are wanted.
  void add(std::string_view row, std::string_view places, bool has_address) {
    const Row overload(row);
    for (const char place : overload.places) {
      if (!contains(places, {&place, 1})) continue;
      imports_ += concat("extern \"C\" __cubinet::Operator ", overload.import_for(place), ";\n");
      // A factory in torch:: is no template, so it wins where the one in at:: is visible too.
      definitions_[place] += overload.definition_for(place, !has_address && place != 't');
    }
  }

  std::string in_sections() {
    return concat("#if __CUBINET_SECTION == 1\n", imports_, "#elif __CUBINET_SECTION == 2\n",
                  definitions_['m'], "#else\n", functions(), "#endif\n#undef __CUBINET_SECTION\n");
  }
  std::string without_methods() { return imports_ + functions(); }

 private:
  std::string functions() {
    return concat("namespace at {\n", definitions_['a'], "}\nnamespace torch {\n",
                  definitions_['t'], "}\n");
  }

  std::string imports_;
  std::map<char, std::string> definitions_;
};

}  // namespace

const OperatorList& OperatorList::ours() {
  static const auto& list = *new OperatorList();
  return list;
}

const OperatorList& OperatorList::precompiled() {
  static const auto& list = *new auto([] {
    OperatorList all;
    for (const auto& [name, text] : embedded_headers()) {
      if (name.ends_with(".h") && (name.starts_with("torch/") || name.starts_with("bindings/")))
        all.want_those_called_in(text);
    }
    return all;
  }());
  return list;
}

OperatorList::OperatorList() {
  for (const char* file : {"torch/tensor.h", "torch/functions.h", "torch/from_values.h"})
    want_those_called_in(embedded_header(file));
}

void OperatorList::want_those_called_in(std::string_view text) {
  for_each_word(text, [&](std::string_view word, std::string_view rest) {
    if (rest.starts_with('(')) want(word, false);
  });
}

bool OperatorList::want(std::string_view name, bool has_address) {
  const auto rows = rows_named(name);
  if (rows.empty()) return false;
  const auto [place, is_new] = wanted_.emplace(name_in_row(rows[0]), false);
  place->second |= has_address;
  return is_new;
}

bool OperatorList::want_those_in(std::string_view text) {
  bool is_new = false;
  for_each_word(text, [&](std::string_view word, std::string_view rest) {
    const auto before = text.substr(0, text.size() - rest.size() - word.size());
    if (!rest.starts_with("::"))
      is_new |= want(word, before.ends_with("::") && !rest.starts_with('('));
  });
  return is_new;
}

std::string OperatorList::header() const {
  OperatorText all;
  for (const auto& [name, has_address] : wanted_) {
    for (const auto row : rows_named(name)) all.add(row, "amt", has_address);
  }
  return all.in_sections();
}

std::string OperatorList::precompiled_header() {
  OperatorText all;
  for (const auto row : all_rows()) {
    const auto twins = rows_named(name_in_row(row));
    const bool is_factory =
        std::ranges::any_of(twins, [](auto each) { return contains(Row(each).places, "t"); });
    all.add(row, precompiled().wanted_.contains(name_in_row(row)) ? "amt" : "m", !is_factory);
  }
  return all.in_sections();
}

std::string OperatorList::more_functions() const {
  OperatorText all;
  for (const auto& [name, has_address] : wanted_) {
    if (precompiled().wanted_.contains(name)) continue;
    for (const auto row : rows_named(name)) all.add(row, "at", has_address);
  }
  return all.without_methods();
}

}  // namespace cubinet::detail
