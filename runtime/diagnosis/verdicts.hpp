// Whose fault a compiler's error is.
#pragma once

#include <cstdint>

#include "runtime/diagnosis/real_headers.hpp"
#include "runtime/nvrtc/clang_report.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {

struct Verdict {
  enum class Kind : std::uint8_t {
    gap,      ///< nvcc and torch's build would not give this error
    typo,     ///< it names something that nothing declares
    unclear,  ///< the user's mistake, unless an earlier gap has confused the compiler
  };

  Kind kind = Kind::unclear;
  std::string advice{};
  bool is_indirect = false;  ///< the gap is near the error, which does not name it
};

/// It compares what an error names with the real headers and with the stand-ins.
class Judge {
 public:
  Judge(const SourceTree& tree, const Toolchain& toolchain);

  /// For any error but a missing header.
  Verdict judge(const LoggedError& error);
  /// The same for Clang, which has the real standard library. `line` is the user's.
  Verdict judge(const ClangError& error, std::string_view line);

  [[nodiscard]] const RealHeaders& real() const { return real_; }

 private:
  using Name = std::vector<std::string>;  ///< the parts between `::`

  std::optional<Verdict> judge_name(const LoggedError& error);
  [[nodiscard]] bool is_outside_users_code(const LoggedError& error) const;
  bool is_real(const Name& name);
  /// The scope in which the user's source would find this name with nothing before it.
  std::optional<std::string> home_of(const std::string& word);
  /// A real name that the stand-ins lack, in `tokens` or in the user's macros that they use.
  std::optional<std::string> lacked_name_in(Tokens tokens, std::set<std::string_view>& expanded);

  const SourceTree& tree_;
  RealHeaders real_;
  DeclaredNames stand_ins_;
  std::set<std::string_view> stand_in_words_;
  DeclaredNames users_;
  std::vector<std::vector<Token>> users_tokens_;
  std::map<std::string_view, int> uses_;  ///< of each word, in the user's files
  std::multimap<std::string_view, Tokens> users_macros_;
  std::set<std::string> open_namespaces_;  ///< those that the user's files enter or use
};

}  // namespace cubinet::detail
