#include "runtime/compiler/operator_list.hpp"

#include "runtime/compiler/stand_ins.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

/// Calls `visit(item, name)` for each `each(name)` and `each(Result, name)`.
template <class Visit>
void for_each_operator(std::string_view text, Visit visit) {
  for (std::size_t at = 0; (at = text.find("each(", at)) != std::string_view::npos; ++at) {
    const auto item = text.substr(at, text.find(')', at) + 1 - at);
    const auto name = item.substr(item.find_last_of("( ") + 1);
    visit(item, name.substr(0, name.size() - 1));
  }
}

}  // namespace

const OperatorList& OperatorList::ours() {
  static const auto& list = *new OperatorList();
  return list;
}

OperatorList::OperatorList() {
  for (const auto& [name, text] : embedded_headers()) {
    if (name == file) text_ = text;
  }
  for_each_operator(text_, [&](auto, std::string_view name) { is_wanted_[name] = false; });
  for (const auto& [name, text] : embedded_headers()) {
    if (name.starts_with("torch/") && name != file) want_those_in(text);
  }
}

bool OperatorList::want_those_in(std::string_view text) {
  bool is_new = false;
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_word_character);
    end = std::find_if_not(start, text.end(), is_word_character);
    const std::string_view word(start, end);
    for (const std::string_view suffix : {"", "_", "_out"}) {
      if (!word.ends_with(suffix)) continue;
      const auto found = is_wanted_.find(word.substr(0, word.size() - suffix.size()));
      if (found != is_wanted_.end() && !found->second) is_new = found->second = true;
    }
  }
  return is_new;
}

std::string OperatorList::header() const {
  std::string text(text_);
  for_each_operator(text_, [&](std::string_view item, std::string_view name) {
    if (!is_wanted_.at(name))
      text.replace(static_cast<std::size_t>(item.data() - text_.data()), item.size(), item.size(),
                   ' ');
  });
  return text;
}

}  // namespace cubinet::detail
