// Decides, from NVRTC's errors, which of source/repairs.hpp's rewrites a unit needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/source/macro_index.hpp"
#include "runtime/source/repairs.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

class Repairer {
 public:
  explicit Repairer(const SourceTree& tree) : tree_(tree) {}

  [[nodiscard]] const std::vector<Repair>& repairs() const { return repairs_; }
  [[nodiscard]] const std::vector<Expansion>& expansions() const { return expansions_; }

  /// They must have been learned for an equal tree.
  void adopt(const std::vector<Repair>& repairs);

  /// Where each repair is, from number `first` on.
  [[nodiscard]] std::string describe_from(std::size_t first) const;

  void learn_from_errors(const std::vector<LoggedError>& errors, const MacroIndex& macros);
  /// Takes the texts of new expansions from the log, and returns whether there were any.
  bool read_expansions(std::string_view log);

  /// A global that holds the address of a host function keeps that function in the kernel pass,
  /// where it cannot be linked. This finds such globals in that pass's PTX.
  void learn_from_function_tables(std::string_view ptx);

  /// If a kernel uses what was repaired, which only host code may, a log of the original error.
  [[nodiscard]] std::optional<std::string> misuse(std::string_view log, std::string_view ptx) const;

 private:
  bool learn(const LoggedError& error, const MacroIndex& macros);
  bool learn_in_expansions(Repair::Kind kind, std::size_t file, Tokens tokens, int line,
                           std::string_view word);
  /// `caret` is in a statement that has a macro, or else nothing is done.
  bool expand(std::size_t file, Tokens tokens, std::size_t caret, const MacroIndex& macros);
  /// `caret` is the name of a macro, in whose expansion the error lies.
  bool learn_in_macro(Repair::Kind kind, std::size_t file, Tokens tokens, std::size_t caret);
  /// `line` is given for an expansion, whose tokens have none.
  bool add(const Repair& repair, Tokens tokens, int line = 0);

  struct Origin {
    std::string name;
    int line;
    std::string log;
  };

  const SourceTree& tree_;
  std::vector<Repair> repairs_;
  std::vector<Origin> origins_;
  std::vector<Expansion> expansions_;
};

}  // namespace cubinet::detail
