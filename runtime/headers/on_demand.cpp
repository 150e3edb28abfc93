#include "runtime/headers/on_demand.hpp"

#include <unordered_set>

#include "runtime/base/library_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/headers/stand_ins.hpp"

namespace cubinet::detail {
namespace {

struct DemandTable {
  DemandTable() {
    for (const auto line : split(embedded_header("on_demand.txt"), '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      auto words = split(trim(line), ' ');
      if (!line.starts_with(' ')) {
        rows.push_back({words[0], words[2].substr(0, words[2].size() - 1), words[1] == "in"});
        words.erase(words.begin(), words.begin() + 3);
      }
      for (const auto word : words) {
        if (word.ends_with('*')) {
          by_prefix.emplace_back(word.substr(0, word.size() - 1), rows.size() - 1);
        } else {
          by_word.emplace(word, rows.size() - 1);
        }
      }
    }
  }

  struct Row {
    std::string_view rare, common;
    bool is_within;
  };
  std::vector<Row> rows;
  std::multimap<std::string_view, std::size_t> by_word;
  std::vector<std::pair<std::string_view, std::size_t>> by_prefix;
};

const DemandTable& demand_table() {
  static const auto& table = *new DemandTable();
  return table;
}

}  // namespace

bool OnDemand::want(std::string_view word) {
  const std::size_t known = rows_.size();
  for (auto [each, end] = demand_table().by_word.equal_range(word); each != end; ++each)
    rows_.insert(each->second);
  for (const auto& [prefix, row] : demand_table().by_prefix) {
    if (word.starts_with(prefix)) rows_.insert(row);
  }
  const CudaLibrary* library = library_of_function(word);
  const bool is_of_the_runtime = library != nullptr && library->prefix == "cuda";
  return (is_of_the_runtime && cuda_words_.emplace(word).second) || rows_.size() > known;
}

void OnDemand::want_those_in(std::string_view text) {
  std::unordered_set<std::string_view> seen;
  const auto tokens = tokenize(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::word) continue;
    const std::string_view word = tokens[i].text;
    if (seen.insert(word).second) want(word);
    if (i < 2) continue;
    if (tokens[i - 1] == "::") {
      want(concat(is_one_of(tokens[i - 2].text, {"py", "pybind11"}) ? "py::" : "::", word));
    } else if (i + 1 < tokens.size() && is_one_of(tokens[i + 1].text, {";", "{"}) &&
               (tokens[i - 1] == "namespace" || (tokens[i - 1] == "=" && tokens[i - 2] != "py"))) {
      if (is_one_of(word, {"py", "pybind11"})) want(concat('+', word));
    }
  }
}

bool OnDemand::want_however_qualified(std::string_view word) {
  bool is_new = false;
  for (const char* qualifier : {"", "::", "py::"}) is_new |= want(concat(qualifier, word));
  return is_new;
}

std::vector<std::string_view> OnDemand::headers() const {
  std::vector<std::string_view> names;
  for (const std::size_t row : rows_) names.push_back(demand_table().rows[row].rare);
  return names;
}

std::vector<std::string_view> OnDemand::texts() const {
  std::vector<std::string_view> found;
  for (const std::string_view name : headers()) {
    if (is_one_of(name, {"torch/memory.h", "torch/iterator.h", "bindings/stable.h"}))
      found.push_back(embedded_header(name));
  }
  return found;
}

void OnDemand::add_to(std::map<std::string, std::string>& headers) const {
  std::string wanted;
  for (const std::size_t row : rows_) {
    const auto& [rare, common, is_within] = demand_table().rows[row];
    if (rare.starts_with('<')) continue;
    const std::string include = concat("#include <cubinet/", rare, ">\n");
    headers.at(concat("cubinet/", common)) +=
        is_within ? include : concat("#define __CUBINET_WANTED_", row, '\n');
    wanted += concat("#ifdef __CUBINET_WANTED_", row, '\n', include, "#endif\n");
  }
  // Twice, since one may bring the common header of an earlier one.
  headers["cubinet/wanted.h"] = concat(wanted, wanted, '\n');
}

}  // namespace cubinet::detail
