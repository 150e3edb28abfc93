// Says what is being compiled, once that has taken long enough to make someone wonder.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace cubinet::detail {

/// Any thread may use it.
class Progress {
 public:
  /// The artifact is under way until the result is dropped.
  [[nodiscard]] std::shared_ptr<void> begin(std::string title);
  /// So many more are certain to begin. Others may too.
  void expect(std::size_t artifacts);
  /// Empty at first.
  [[nodiscard]] std::string describe() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  std::list<std::string> under_way_;
  std::size_t done_ = 0;
  std::size_t expected_ = 0;
};

/// One line that is written over and over, and erased at the end.
class StatusLine {
 public:
  /// Writes the text where a person is watching, or else drops it.
  using Write = std::function<void(const std::string&)>;

  explicit StatusLine(Write write) : write_(std::move(write)) {}
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  void show(std::string text);

 private:
  Write write_;
  std::string shown_;
};

void write_to_a_terminal(const std::string& text);

}  // namespace cubinet::detail
