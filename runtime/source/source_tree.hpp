// A source and every user header that it may include, read once and held in memory.
#pragma once

#include <cubinet/cubinet.hpp>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/base/fields.hpp"
#include "runtime/base/platform/files.hpp"
#include "runtime/source/file_shelf.hpp"
#include "runtime/source/loose_names.hpp"
#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

/// The operand of one `#include` or `__has_include`.
struct Include {
  std::string name{};  ///< without its delimiters; empty if a macro gives it
  bool quoted = false;
  bool next = false;  ///< `#include_next`
  std::size_t offset = 0;
  std::size_t length = 0;
  int line = 0;
  std::optional<std::size_t> file{};  ///< nothing if it is not one of the user's
  bool is_loose = false;  ///< `file` fits only loosely, so a header of that exact name comes first
  bool is_probe = false;  ///< `__has_include`
};

struct SourceFile {
  std::string name;  ///< unique in its tree, and the same wherever the tree is moved
  Path path;         ///< empty for inline text
  std::shared_ptr<const FileText> contents;
  std::string_view text = contents->text;
  std::vector<Include> includes{};
  int depth = 0;  ///< the fewest includes that lead to it

  /// For messages.
  [[nodiscard]] std::string full_name() const {
    return path.empty() ? name : to_text(path.lexically_normal());
  }
};

/// The scan ignores `#if`, so it finds every include that is written out. One that a macro gives is
/// rewritten so that NVRTC asks for `@file.include@"name"`; `learn` then resolves that request.
class SourceTree {
 public:
  // Far above real use: all of CUTLASS is some hundreds of files, a dozen deep.
  static constexpr std::size_t max_files = 20'000;
  static constexpr int max_depth = 200;

  struct Search {
    std::vector<Path> folders{};
    std::vector<std::string> forced_includes{};
    std::string definitions{};  ///< `#define` lines, which may name headers
    /// Searched last, and only once a compile has missed a header that they have. So a key depends
    /// on them only if it must.
    std::vector<Path> system_folders{};
    /// Whether cubinet brings a header of that name, which is then not taken from those.
    std::function<bool(const std::string&)> is_built_in{};
    bool keeps_pybind11 = false;  ///< a folder that has it is otherwise passed over
    /// Headers outside the tree may include the user's, as `pybind11/eigen.h` does.
    bool serves_outsiders = false;
  };
  struct Learned {
    std::string request;
    std::size_t includer;
    Include include;
  };

  /// Throws `CompileError` if the source cannot be read, or passes a limit.
  SourceTree(const Source& source, const Search& search,
             std::shared_ptr<FileShelf> shelf = std::make_shared<FileShelf>());

  /// `request` is of that form, or else a header that was missed. Returns whether anything is new.
  bool learn(const std::string& request);

  /// Adds one of the user's headers for a header outside the tree. Returns whether it is new.
  bool serve_an_outsider(const std::string& name);

  /// A copy that has learned the requests of an earlier compile.
  [[nodiscard]] SourceTree completed(const Fields& requests) const;

  /// Gives these files other texts, in which every directive is where it was. `redirect` may change
  /// where each of their includes leads, and each forced one, whose file is then `max_files`.
  void revise(const std::map<std::size_t, std::string>& texts,
              const std::function<void(std::size_t file, Include&)>& redirect);

  /// Covers the contents of every file and where every include led, but no absolute path.
  [[nodiscard]] std::string digest() const;

  /// The source comes first.
  [[nodiscard]] const std::deque<SourceFile>& files() const { return files_; }
  /// Every name under which a file was opened, with its index.
  [[nodiscard]] const std::map<Path, std::size_t>& paths() const { return by_path_; }
  [[nodiscard]] const std::vector<Include>& forced_includes() const { return forced_; }
  [[nodiscard]] const std::vector<Learned>& learned() const { return learned_; }
  /// User headers that a `__has_include` with a macro operand could be asking about.
  [[nodiscard]] const std::map<std::string, std::size_t>& probed() const { return probed_; }
  [[nodiscard]] bool has_macro_includes() const { return has_macro_includes_; }
  /// Whether a compile may add files to it.
  [[nodiscard]] bool may_learn() const {
    return has_macro_includes_ || may_need_the_system_ || serves_outsiders_;
  }
  /// Whether some macro opens a brace that it does not close, or the reverse.
  [[nodiscard]] bool has_unpaired_braces() const { return has_unpaired_braces_; }

  /// Whether any file has this text in it.
  [[nodiscard]] bool mentions(std::string_view text) const;
  [[nodiscard]] std::optional<std::size_t> index_of(std::string_view name) const;
  [[nodiscard]] const SourceFile* find(std::string_view name) const;
  [[nodiscard]] std::vector<Path> folders_for(const SourceFile& includer, bool quoted) const;

 private:
  /// Returns the file and the index of the include that made the request.
  std::optional<std::pair<std::size_t, std::size_t>> learn_one(const std::string& request);
  std::size_t add_file(const Path& path, const std::string& name);
  std::size_t add_text(const Path& path, std::string name,
                       std::shared_ptr<const FileText> contents);
  void resolve(Include& include, std::size_t includer);
  [[nodiscard]] std::optional<Path> find_in_the_system(const std::string& name) const;
  void resolve_in_the_system(Include& include);
  void search_the_system();
  void scan_new_files();
  void scan_directive(Tokens directive, std::size_t file);
  void scan_macro_text(Tokens directive, std::size_t file);

  std::shared_ptr<FileShelf> shelf_;
  std::vector<Path> folders_;
  std::vector<Path> system_folders_;
  std::function<bool(const std::string&)> is_built_in_;
  bool serves_outsiders_;
  bool may_need_the_system_ = false;
  bool searches_the_system_ = false;
  std::deque<SourceFile> files_;
  LooseNames loose_names_;
  std::map<Path, std::size_t> by_path_;
  std::map<std::string, std::size_t> first_with_digest_;
  std::map<Path, std::size_t> by_real_path_;  ///< of the files that share a digest
  std::map<std::string, std::size_t> by_name_;
  std::size_t scanned_ = 0;
  std::vector<Include> forced_;
  std::vector<Learned> learned_;
  std::vector<std::pair<std::size_t, Include>> possible_headers_;
  std::map<std::string, std::size_t> probed_;
  bool has_macro_includes_ = false;
  bool has_unpaired_braces_ = false;
  bool has_macro_probes_ = false;
};

/// For each file, whether it lies in a top folder with very many others, as Eigen's do. Such a
/// library is treated as a compiler treats the system's headers.
std::vector<bool> in_crowded_folders(const SourceTree& tree);

/// NVRTC garbles any but plain ASCII in a file's name, so the rest is written as in a URL.
/// `SourceTree::find` takes either form.
std::string name_for_nvrtc(std::string_view name);

}  // namespace cubinet::detail
