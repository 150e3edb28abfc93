#include "runtime/load/progress.hpp"

#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::shared_ptr<void> Progress::begin(std::string title) {
  const std::lock_guard lock(mutex_);
  return {nullptr, [this, own = under_way_.insert(under_way_.end(), std::move(title))](void*) {
            const std::lock_guard again(mutex_);
            under_way_.erase(own);
            ++done_;
          }};
}

void Progress::expect(std::size_t artifacts) {
  const std::lock_guard lock(mutex_);
  expected_ += artifacts;
}

std::string Progress::describe() const {
  const auto seconds = (std::chrono::steady_clock::now() - start_) / std::chrono::seconds(1);
  if (seconds < 2) return {};
  const std::lock_guard lock(mutex_);
  std::string text = concat(seconds, " s");
  if (done_ != 0)
    text += concat(", ", done_, done_ < expected_ ? concat(" of ", expected_) : "", " done");
  if (!under_way_.empty()) text += ", compiling " + under_way_.front();
  return text;
}

StatusLine::~StatusLine() {
  try {
    show({});
  } catch (...) {  // NOLINT(bugprone-empty-catch): another error may be on its way out
  }
}

void StatusLine::show(std::string text) {
  // A line that wraps cannot be written over.
  constexpr std::size_t width = 79;
  if (text.size() > width) text.replace(width - 3, std::string::npos, "...");
  if (text == shown_) return;
  const std::string blanks(shown_.size() - std::min(shown_.size(), text.size()), ' ');
  shown_ = std::move(text);
  write_(concat('\r', shown_, blanks, shown_.empty() ? "\r" : ""));
}

void write_to_a_terminal(const std::string& text) {
  if (errors_go_to_a_terminal()) print_error(text);
}

}  // namespace cubinet::detail
