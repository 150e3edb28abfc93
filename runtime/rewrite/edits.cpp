#include "runtime/rewrite/edits.hpp"

namespace cubinet::detail {

void Edits::replace(std::size_t offset, std::size_t length, std::string replacement) {
  const auto old = text_.substr(offset, length);
  for (std::size_t i = 0; i < old.size(); ++i) {
    if (old[i] == '\n') replacement += i > 0 && old[i - 1] == '\\' ? "\\\n" : "\n";
  }
  edits_.emplace(std::pair(offset, length > 0), Edit{length, std::move(replacement)});
}

void Edits::replace(const Token& first, const Token& last, std::string replacement) {
  const std::size_t offset = offset_of(first);
  replace(offset, offset_of(last) + last.text.size() - offset, std::move(replacement));
}

std::string Edits::apply() const {
  std::string result;
  std::size_t done = 0;
  for (const auto& [place, edit] : edits_) {
    const std::size_t offset = place.first;
    if (offset < done) continue;
    result.append(text_.substr(done, offset - done)).append(edit.replacement);
    done = offset + edit.length;
  }
  return result.append(text_.substr(done));
}

}  // namespace cubinet::detail
