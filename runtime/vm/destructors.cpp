#include "runtime/vm/destructors.hpp"

#include <algorithm>
#include <set>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail::vm {
namespace {

/// A destructor that is called through a pointer takes one argument, and has no result.
bool may_destroy(const CallSite& site) {
  return site.arguments.size() == 1 && site.result.size == 0;
}

class DestructorSearch {
 public:
  explicit DestructorSearch(const Program& program) {
    for (const auto& [address, function] : program.functions) {
      if (function->name == "cubinet_in_destructor") marked_.insert(function.get());
      for (const std::uint64_t constant : function->constants) pointed_at_.insert(constant);
    }
    if (marked_.empty()) return;
    for (const Variable& variable : program.variables) {
      for (std::size_t at = 0;
           at + 8 <= variable.bytes.size() && variable.symbol.starts_with("_ZTV"); at += 8)
        pointed_at_.insert(read<std::uint64_t>(&variable.bytes[at]));
    }
    for (std::size_t known = 0; known != marked_.size();) {
      known = marked_.size();
      for (const auto& [address, function] : program.functions) {
        if (!marked_.contains(function.get()) && may_end_a_life(*function) && owns_one(*function)) {
          marked_.insert(function.get());
          by_pointer_ |= pointed_at_.contains(reinterpret_cast<std::uintptr_t>(address));
        }
      }
    }
  }

  [[nodiscard]] bool is_destructor(const CallSite& site) const {
    return site.target != nullptr ? marked_.contains(site.target)
                                  : by_pointer_ && may_destroy(site);
  }
  [[nodiscard]] bool owns_one(const Function& function) const {
    return std::ranges::any_of(function.calls,
                               [&](const CallSite& site) { return is_destructor(site); });
  }

 private:
  /// A destructor, or a part of our library's: a container's or a smart pointer's helper.
  static bool may_end_a_life(const Function& function) {
    const std::string& name = function.name;
    return name.ends_with("D0Ev") || name.ends_with("D1Ev") || name.ends_with("D2Ev") ||
           name.starts_with("_ZNSt") || name.starts_with("_ZNKSt") || name.starts_with("_ZSt") ||
           name.starts_with("_ZZNSt");
  }

  std::set<const Function*> marked_;
  std::set<std::uint64_t> pointed_at_;
  bool by_pointer_ = false;
};

bool body_owns_one(const DestructorSearch& search, const Function& function,
                   const Instruction* entry) {
  using ir::Op;
  std::set<const Instruction*> seen;
  // Each with the number of bodies that it is in. A handler counts as one too.
  std::vector<std::pair<const Instruction*, int>> waiting{{entry + 1, 1}};
  while (!waiting.empty()) {
    auto [at, depth] = waiting.back();
    waiting.pop_back();
    if (!seen.insert(at).second || at->op == Op::leave || at->op == Op::trap) continue;
    if (at->op == Op::call || at->op == Op::call_pointer) {
      const CallSite& site = function.calls[at->a];
      if (search.is_destructor(site)) return true;
      const std::string_view name = site.target != nullptr ? site.target->name : std::string_view();
      // The handlers of this `try` are not skipped.
      if (depth == 1 && name.starts_with("_ZN9__cubinet3Try") && contains(name, "match")) continue;
      depth += static_cast<int>(name == "cubinet_enter_try");
      if (name == "cubinet_leave_try" && --depth == 0) continue;
    }
    if (at->op <= Op::jump_unless) waiting.emplace_back(at + at->out, depth);
    const Offset following = at->op == Op::jump ? 0 : at->op == Op::jump_by_index ? at->b : 1;
    for (Offset i = 1; i <= following; ++i) waiting.emplace_back(at + i, depth);
  }
  return false;
}

}  // namespace

std::optional<std::string> skipped_destructor(const Program& program, const Activation* innermost,
                                              const Activation* catcher, const Instruction* entry) {
  const DestructorSearch search(program);
  for (; innermost != catcher; innermost = innermost->caller) {
    const Function& function = *innermost->function;
    if (!function.name.starts_with("_ZN9__cubinet3Try") && search.owns_one(function))
      return readable(function.name);
  }
  if (body_owns_one(search, *catcher->function, entry)) return readable(catcher->function->name);
  return std::nullopt;
}

}  // namespace cubinet::detail::vm
