// Temporary folders and seeded random input.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "runtime/base/platform/files.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

struct ScratchFolder {
  ScratchFolder() { create_private_folder(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  void write(const Path& name, std::string_view text = {}) const {
    create_private_folder((path / name).parent_path());
    write_by_rename(path / name, text);
  }

  Path path = std::filesystem::temp_directory_path() /
              ("cubinet-test-" + std::to_string(std::random_device()()));
};

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }

  template <class T = std::string>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  std::string jumble(const std::vector<std::string>& pieces, std::size_t most) {
    std::string text;
    for (std::size_t count = below(most + 1); count > 0; --count) text += pick(pieces);
    return text;
  }

  /// One spelling of each flag, with their words spread over entries as a user might.
  std::vector<std::string> scatter(const std::vector<std::vector<std::string>>& spellings) {
    std::vector<std::string> entries{""};
    for (const auto& choices : spellings) {
      const std::string flag = pick(choices);
      for (const auto word : split(flag, ' ')) {
        while (below(2) == 0) entries.emplace_back();
        entries.back() += concat(' ', word);
      }
    }
    return entries;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace cubinet::detail
