#include "runtime/nvrtc/listed_targets.hpp"

#include <algorithm>
#include <utility>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

std::string_view number_in(std::string_view name) { return name.substr(name.find('_') + 1); }

int capability_in(std::string_view name) { return leading_number(number_in(name)).value_or(0); }

bool runs_on(std::string_view code, Target gpu) {
  const int capability = capability_in(code);
  if (code.ends_with('a')) return capability == gpu.capability;
  if (code.ends_with('f') || !code.starts_with("compute_")) return gpu.follows(capability);
  return capability <= gpu.capability;
}

}  // namespace

void ListedTargets::add(std::string_view flag, std::string_view value) {
  Generated& into = flag == "gencode" ? generated_.emplace_back() : plain_;
  std::string words(value);
  std::ranges::replace_if(words, [](char c) { return !is_word_character(c); }, ' ');
  for (const auto word : split(words, ' ')) {
    if (word == "arch" || word == "code") {
      flag = word;
    } else if (!word.empty() && flag == "code") {
      into.codes.emplace_back(word);
    } else if (!word.empty()) {
      into.arch = word;
    }
  }
}

std::string ListedTargets::virtual_target_for(Target gpu) const {
  std::vector<Generated> all = generated_;
  if (!plain_.arch.empty()) {
    if (capability_in(plain_.arch) == 0) return {};  // such as `native` or `all`
    all.push_back(plain_);
    // With no `-code`, nvcc adds plain PTX.
    if (const std::string ptx = concat("compute_", capability_in(plain_.arch));
        plain_.codes.empty()) {
      all.back().codes = {plain_.arch};
      all.push_back({ptx, {ptx}});
    }
  }
  // The driver prefers any cubin to PTX, and then the latest.
  std::pair best(false, 0);
  std::string_view chosen;
  for (const auto& [arch, codes] : all) {
    for (const std::string& code : codes) {
      const std::pair merit(!code.starts_with("compute_"), capability_in(code));
      if (!runs_on(code, gpu) || merit <= best) continue;
      best = merit;
      chosen = arch;
    }
  }
  const int capability = capability_in(chosen);
  return std::string(capability != 0 && capability < gpu.capability ? number_in(chosen) : "");
}

}  // namespace cubinet::detail
