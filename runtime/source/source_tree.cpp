#include "runtime/source/source_tree.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* system_request = "@system";

bool has_any_of(const Path& folder, std::initializer_list<const char*> files) {
  return std::ranges::any_of(files, [&](const char* file) { return is_file(folder / file); });
}

/// Build scripts pass torch's and Python's folders, whose place the stand-ins take.
bool is_a_frameworks(const Path& folder, bool keeps_pybind11) {
  if (folder.filename() == "THC") return is_file(folder / "../ATen/ATen.h");
  return has_any_of(folder, {"ATen/ATen.h", "torch/torch.h", "Python.h", "THC/THCAtomics.cuh"}) ||
         (!keeps_pybind11 && is_file(folder / "pybind11/pybind11.h"));
}

/// They pass CUDA's and the compiler's too, which may have other libraries' headers besides.
bool is_a_toolchains(const Path& folder) {
  return has_any_of(folder, {"cuda_runtime_api.h", "stdio.h", "bits/stl_vector.h",
                             "bits/c++config.h", "sys/cdefs.h", "__config", "stdarg.h"});
}

Include written_include(std::string_view spelling) {
  return {.name = std::string(spelling.substr(1, spelling.size() - 2)),
          .quoted = spelling[0] == '"'};
}

std::string outcome(const Include& include) {
  return include.file ? concat(*include.file, include.is_loose ? "?" : "") : "-";
}

}  // namespace

std::vector<bool> in_crowded_folders(const SourceTree& tree) {
  constexpr int most_own_files = 100;
  const auto folder_of = [](std::string_view name) { return name.substr(0, name.find('/') + 1); };
  std::map<std::string_view, int> counts;
  for (const SourceFile& file : tree.files()) ++counts[folder_of(file.name)];
  counts[""] = counts["../"] = 0;
  std::vector<bool> found;
  for (const SourceFile& file : tree.files())
    found.push_back(counts[folder_of(file.name)] > most_own_files);
  return found;
}

std::string name_for_nvrtc(std::string_view name) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text;
  for (const unsigned char c : name) {
    const bool is_plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\';
    text += is_plain ? concat(static_cast<char>(c)) : concat('%', digits[c >> 4U], digits[c & 15U]);
  }
  return text;
}

SourceTree::SourceTree(const Source& source, const Search& search, std::shared_ptr<FileShelf> shelf)
    : shelf_(std::move(shelf)),
      is_built_in_(search.is_built_in),
      serves_outsiders_(search.serves_outsiders) {
  for (const auto& folder : search.folders) {
    if (folder.empty()) continue;
    if (is_a_toolchains(folder)) {
      if (is_built_in_) system_folders_.push_back(std::filesystem::absolute(folder));
    } else if (!is_a_frameworks(folder, search.keeps_pybind11)) {
      folders_.push_back(std::filesystem::absolute(folder));
    }
  }
  system_folders_.insert(system_folders_.end(), search.system_folders.begin(),
                         search.system_folders.end());
  if (source.path.empty()) {
    add_text({}, "<source>", std::make_shared<const FileText>(source.text, "<source>"));
  } else {
    add_file(std::filesystem::absolute(source.path), to_text(source.path.filename()));
  }
  for (const auto& name : search.forced_includes) {
    Include include{.name = name, .quoted = true};
    if (const Path path = std::filesystem::absolute(to_path(name)); is_file(path)) {
      include.file = add_file(path, to_text(path.filename()));
    } else {
      resolve(include, 0);
    }
    forced_.push_back(include);
  }
  const auto tokens = tokenize(search.definitions);
  for (const Tokens definition : directives(tokens)) scan_macro_text(definition, 0);
  scan_new_files();
}

bool SourceTree::learn(const std::string& request) {
  if (!searches_the_system_ && find_in_the_system(request)) {
    search_the_system();
    return true;
  }
  if (!request.starts_with('@')) return serve_an_outsider(request);
  const auto site = learn_one(request);
  if (!site) return false;
  // Each request costs a compile, and a library may have dozens like `#include HEADER(name)`. So
  // the other uses of that macro are guessed. A wrong guess is a header that NVRTC never asks for.
  const auto operand_of = [&](std::size_t file, std::size_t index) {
    const Include& include = files_[file].includes[index];
    return std::string(
        files_[file].text.substr(include.offset, include.name.empty() ? include.length : 0));
  };
  const std::string known = operand_of(site->first, site->second);
  const std::string spelling = request.substr(request.find('@', 1) + 1);
  const auto argument = between(known, "(", ")").value_or("");
  const auto at = spelling.rfind(argument);
  for (std::size_t file = 0, files = files_.size(); file < files; ++file) {
    for (std::size_t index = 0; index < files_[file].includes.size(); ++index) {
      const std::string operand = operand_of(file, index);
      if (operand.substr(0, operand.find('(')) != known.substr(0, known.find('('))) continue;
      std::string guess = spelling;
      if (at != std::string::npos)
        guess.replace(at, argument.size(), between(operand, "(", ")").value_or(""));
      learn_one(concat('@', file, '.', index, '@', guess));
    }
  }
  return true;
}

std::optional<std::pair<std::size_t, std::size_t>> SourceTree::learn_one(
    const std::string& request) {
  const auto place = between(request, "@", "@");
  if (!request.starts_with('@') || !place || request.size() < place->size() + 4)
    return std::nullopt;
  const auto file = leading_number<std::size_t>(*place);
  const auto index = leading_number<std::size_t>(between(*place, ".", "@").value_or(""));
  if (!file || !index || *file >= files_.size() || *index >= files_[*file].includes.size() ||
      std::any_of(learned_.begin(), learned_.end(),
                  [&](const Learned& known) { return known.request == request; })) {
    return std::nullopt;
  }
  // The `>` of an angled name has closed the request itself.
  std::string spelling = request.substr(place->size() + 2);
  if (spelling[0] == '<') spelling += '>';
  Include include = written_include(spelling);
  include.line = files_[*file].includes[*index].line;
  include.next = files_[*file].includes[*index].next;
  resolve(include, *file);
  learned_.push_back({request, *file, include});
  scan_new_files();
  return std::pair(*file, *index);
}

SourceTree SourceTree::completed(const Fields& requests) const {
  SourceTree copy = *this;
  for (const auto& request : requests) {
    if (request == system_request && !copy.searches_the_system_) copy.search_the_system();
    request.starts_with('@') ? void(copy.learn_one(request))
                             : void(copy.serve_an_outsider(request));
  }
  return copy;
}

void SourceTree::revise(const std::map<std::size_t, std::string>& texts,
                        const std::function<void(std::size_t, Include&)>& redirect) {
  for (const auto& [index, text] : texts) {
    SourceFile& file = files_.at(index);
    file.contents = std::make_shared<const FileText>(text, file.name);
    file.text = file.contents->text;
    for (Include& include : file.includes) redirect(index, include);
  }
  for (Include& include : forced_) redirect(max_files, include);
}

std::string SourceTree::digest() const {
  Fields fields;
  for (const auto& file : files_) {
    std::string outcomes;
    for (const auto& include : file.includes) outcomes += outcome(include) + ' ';
    fields.insert(fields.end(), {file.name, file.contents->digest, outcomes});
  }
  for (const auto& include : forced_) {
    fields.push_back("forced " + (include.file ? outcome(include) : "- " + include.name));
  }
  for (const auto& each : learned_) fields.push_back(each.request + outcome(each.include));
  for (const auto& [name, file] : probed_) fields.push_back(concat("probed ", file, ' ', name));
  return digest_of(fields);
}

bool SourceTree::mentions(std::string_view text) const {
  return std::any_of(files_.begin(), files_.end(),
                     [&](const SourceFile& file) { return contains(file.text, text); });
}

std::optional<std::size_t> SourceTree::index_of(std::string_view name) const {
  const auto found = by_name_.find(name_for_nvrtc(name));
  return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
}

const SourceFile* SourceTree::find(std::string_view name) const {
  const auto index = index_of(name);
  return index ? &files_[*index] : nullptr;
}

std::vector<Path> SourceTree::folders_for(const SourceFile& includer, bool quoted) const {
  std::vector<Path> folders = folders_;
  if (quoted && !includer.path.empty())
    folders.insert(folders.begin(), includer.path.parent_path());
  return folders;
}

std::size_t SourceTree::add_file(const Path& path, const std::string& name) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
  std::error_code error;
  auto contents = shelf_->read(path);
  // Following links is slow, and only equal contents can be one file under two names.
  if (const auto [first, is_new] = first_with_digest_.try_emplace(contents->digest, files_.size());
      !is_new) {
    by_real_path_.emplace(std::filesystem::canonical(files_[first->second].path, error),
                          first->second);
    const auto [same, is_other] =
        by_real_path_.emplace(std::filesystem::canonical(path, error), files_.size());
    if (!is_other) return by_path_[path] = same->second;
  }
  return by_path_[path] = add_text(path, name, std::move(contents));
}

std::size_t SourceTree::add_text(const Path& path, std::string name,
                                 std::shared_ptr<const FileText> contents) {
  if (files_.size() == max_files) {
    throw CompileError(
        concat(files_[0].name, " includes more than ", max_files, " files.\nInclude fewer."));
  }
  if (find(name) != nullptr) name += concat('~', files_.size());
  by_name_[name_for_nvrtc(name)] = files_.size();
  files_.push_back({std::move(name), path, std::move(contents)});
  return files_.size() - 1;
}

void SourceTree::resolve(Include& include, std::size_t includer) {
  Path name = to_path(include.name);
  const SourceFile& from = files_[includer];
  auto folders = folders_for(from, include.quoted && !include.next);
  if (name.is_absolute()) folders = {Path()};
  if (include.next) {
    const auto own = std::find_if(folders.begin(), folders.end(), [&](const Path& folder) {
      return to_text(from.path).starts_with(to_text(folder / ""));
    });
    if (own != folders.end()) folders.erase(folders.begin(), own + 1);
  }
  const auto exact = std::find_if(folders.begin(), folders.end(), [&](const Path& folder) {
    return shelf_->has_file(folder / name);
  });
  const bool is_exact = exact != folders.end();
  for (std::size_t i = is_exact ? exact - folders.begin() : 0; i < folders.size(); ++i) {
    const auto loose =
        is_exact || name.is_absolute() ? std::nullopt : loose_names_.find(folders[i], include.name);
    if (!loose && !is_exact) continue;
    name = loose.value_or(name);
    include.is_loose = !is_exact;
    const bool beside = i == 0 && include.quoted && !from.path.empty();
    const Path shown = name.is_absolute() ? name.filename()
                       : beside           ? to_path(from.name).parent_path() / name
                                          : name;
    const std::size_t known = files_.size();
    include.file = add_file(folders[i] / name, to_text(shown.lexically_normal()));
    if (*include.file == known) files_[known].depth = from.depth + 1;
    if (files_[*include.file].depth > max_depth) {
      throw CompileError(concat(from.full_name(), ": includes are nested more than ", max_depth,
                                " deep.\nInclude the inner headers directly."));
    }
    return;
  }
  resolve_in_the_system(include);
}

std::optional<Path> SourceTree::find_in_the_system(const std::string& name) const {
  for (const Path& folder : system_folders_) {
    const Path file = folder / to_path(name);
    if (shelf_->has_file(file)) return is_built_in_(name) ? std::nullopt : std::optional(file);
  }
  return std::nullopt;
}

void SourceTree::resolve_in_the_system(Include& include) {
  if (may_need_the_system_ && !searches_the_system_) return;
  const auto file = find_in_the_system(include.name);
  if (!file) return;
  may_need_the_system_ = true;
  if (!searches_the_system_) return;
  include.file = add_file(*file, include.name);
  include.is_loose = true;  // the toolchain's header of that name comes first
}

void SourceTree::search_the_system() {
  searches_the_system_ = true;
  learned_.push_back({system_request, 0, {}});
  const auto try_again = [&](Include& include) {
    if (!include.file && !include.name.empty()) resolve_in_the_system(include);
  };
  for (std::size_t file = 0; file < scanned_; ++file)
    std::ranges::for_each(files_[file].includes, try_again);
  std::ranges::for_each(forced_, try_again);
  for (Learned& each : learned_) try_again(each.include);
  scan_new_files();
}

bool SourceTree::serve_an_outsider(const std::string& name) {
  if (!serves_outsiders_ || name.empty() || probed_.contains(name)) return false;
  Include include{.name = name};
  resolve(include, 0);
  if (!include.file) return false;
  probed_.emplace(name, *include.file);
  learned_.push_back({name, 0, include});
  scan_new_files();
  return true;
}

void SourceTree::scan_new_files() {
  while (scanned_ < files_.size()) {
    for (const Tokens directive : directives(files_[scanned_].contents->directives))
      scan_directive(directive, scanned_);
    ++scanned_;
    if (!has_macro_probes_) continue;
    for (auto& [includer, include] : std::exchange(possible_headers_, {})) {
      resolve(include, includer);
      if (include.file) probed_.emplace(include.name, *include.file);
    }
  }
}

void SourceTree::scan_directive(Tokens directive, std::size_t file) {
  if (directive.size() < 3) return;
  const auto add = [&](Include include, const Token& first, const Token& last, bool next) {
    include.offset = static_cast<std::size_t>(first.text.data() - files_[file].text.data());
    include.length =
        static_cast<std::size_t>(last.text.data() - first.text.data()) + last.text.size();
    include.line = first.line;
    include.next = next;
    include.is_probe = !directive[1].text.starts_with("include");
    if (!include.name.empty()) resolve(include, file);
    files_[file].includes.push_back(std::move(include));
  };
  for (std::size_t i = 2; i < directive.size(); ++i) {
    if (directive[i].kind == Token::Kind::header_name && directive[i].text.size() > 2) {
      const bool next = directive[1] == "include_next" || directive[i - 2] == "__has_include_next";
      add(written_include(directive[i].text), directive[i], directive[i], next);
    } else if (directive[i - 1] == "(" && directive[i - 2].text.starts_with("__has_include")) {
      has_macro_probes_ = true;
    }
  }
  if (!is_one_of(directive[1].text, {"include", "include_next"})) {
    scan_macro_text(directive, file);
  } else if (directive[2].kind == Token::Kind::word) {
    has_macro_includes_ = true;
    add({}, directive[2], directive.back(), directive[1] == "include_next");
  }
}

void SourceTree::scan_macro_text(Tokens directive, std::size_t file) {
  if (directive.size() < 3 || !is_one_of(directive[1].text, {"define", "if", "elif"})) return;
  has_unpaired_braces_ |= std::count(directive.begin(), directive.end(), "{") !=
                          std::count(directive.begin(), directive.end(), "}");
  const char* open = nullptr;
  for (const Token& token : directive) {
    std::string_view spelling;
    if (token.kind == Token::Kind::literal && token.text[0] == '"') spelling = token.text;
    if (token == "<") open = token.text.data();
    if (token == ">" && open != nullptr) {
      spelling = {std::exchange(open, nullptr), token.text.data() + 1};
    }
    if (spelling.size() > 2) possible_headers_.emplace_back(file, written_include(spelling));
  }
}

}  // namespace cubinet::detail
