#include "runtime/diagnosis/real_headers.hpp"

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// A scope and some of its names. After a function's name, each digit that follows `#` is a number
/// of arguments that it takes. The scope `*` has the members of every class, and `#include` has
/// the headers.
struct StandardRow {
  const char* scope;
  const char* names;
};
constexpr auto standard_rows = std::to_array<StandardRow>({
#include "runtime/diagnosis/standard_names.inc"
});

DeclaredNames read_standard_names() {
  DeclaredNames all;
  for (const auto& [scope, names] : standard_rows) {
    for (const auto item : split(trim(names), ' ')) {
      auto& overloads = all.scope(scope).names[std::string(item.substr(0, item.find('#')))];
      for (const char digit : between(item, "#", " ").value_or("")) {
        const auto count = static_cast<std::size_t>(digit - '0');
        overloads.push_back({count, count});
      }
    }
  }
  for (const char* name : {"string", "string_view", "ostream", "ostringstream", "stringstream"})
    all.scope(concat("basic_", name)).bases = {name};
  return all;
}

/// What a compiler declares by itself, and families too large to list.
constexpr auto built_in_prefixes = std::to_array<std::string_view>(
    {"__atomic_", "__builtin_ia32_", "__m128", "__m256", "__m512", "__mmask", "__sync_", "_mm_",
     "_mm256_", "_mm512_", "_MM_", "nccl", "nvjpeg", "nvml", "omp_"});

/// Headers of a whole toolkit or of another system, which this machine may lack.
constexpr auto foreign_headers = std::to_array<std::string_view>(
    {"arm_neon.h", "cudaProfiler.h", "cuda_profiler_api.h", "cudnn.h", "cufft.h", "cusolverDn.h",
     "cusparse.h", "intrin.h", "nccl.h", "npp.h", "nvToolsExtCuda.h", "nvToolsExtCudaRt.h",
     "nvfunctional", "nvjpeg.h", "nvml.h", "windows.h", "Windows.h"});

/// The folders of torch's headers and Python's, found from Python's search path.
std::vector<Path> library_header_folders(const Toolchain& toolchain) {
  std::vector<Path> torch;
  std::vector<Path> python;
  for (const Path& packages : toolchain.package_dirs) {
    if (const Path own = packages / "torch/include"; torch.empty() && is_folder(own))
      torch = {own, own / "torch/csrc/api/include"};
    // `lib/python3.N` on Linux, and `Lib` on Windows.
    for (const Path& folder :
         {packages / "../../include" / packages.filename(), packages.parent_path() / "include"}) {
      if (python.empty() && is_file(folder / "Python.h")) python = {folder.lexically_normal()};
    }
  }
  torch.insert(torch.end(), python.begin(), python.end());
  return torch;
}

std::optional<std::size_t> first_with(const std::vector<Path>& folders, std::string_view name) {
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (is_file(folders[i] / to_path(name))) return i;
  }
  return std::nullopt;
}

std::string_view first_part(std::string_view scope) { return scope.substr(0, scope.find("::")); }

}  // namespace

bool is_library_scope(std::string_view scope) {
  return is_one_of(first_part(scope), {"std", "at", "c10", "torch", "caffe2", "pybind11", "py",
                                       "thrust", "cub", "__cubinet"});
}

std::string_view last_part(std::string_view type) {
  std::string_view last;
  int depth = 0;
  for (const Token& token : tokenize(type)) {
    depth += static_cast<int>(is_one_of(token.text, {"<", "(", "["})) -
             static_cast<int>(is_one_of(token.text, {">", ")", "]"}));
    if (depth == 0 && token.kind == Token::Kind::word && token != "const") last = token.text;
  }
  return last;
}

bool is_system_header(std::string_view name) {
  const auto lists_it = [&](const StandardRow& row) {
    return row.scope == std::string_view("#include") &&
           contains(concat(' ', row.names, ' '), concat(' ', name, ' '));
  };
  return name.ends_with("intrin.h") || name.starts_with("sys/") || name.starts_with("arm_") ||
         is_one_of(name, {"mm_malloc.h", "cpuid.h"}) ||
         std::ranges::count(foreign_headers, name) > 0 ||
         std::ranges::any_of(standard_rows, lists_it);
}

bool is_real_header(std::string_view name, const Toolchain& toolchain) {
  auto folders = library_header_folders(toolchain);
  for (const auto folder : cuda_layout().system_headers) folders.push_back(to_path(folder));
  return is_system_header(name) || name.starts_with("linux/") || name.starts_with("ext/") ||
         name.starts_with("experimental/") || first_with(folders, name);
}

RealHeaders::RealHeaders(const SourceTree& tree, const Toolchain& toolchain)
    : folders_(library_header_folders(toolchain)),
      library_folders_(folders_.size()),
      has_python_(first_with(folders_, "Python.h")),
      standard_(read_standard_names()) {
  if (const auto torch = first_with(folders_, "ATen/ATen.h"))
    operators_ = folders_[*torch] / "ATen/ops";
  folders_.insert(folders_.end(), toolchain.include_dirs.begin(), toolchain.include_dirs.end());
  const auto follow = [&](const Include& include, const SourceFile& file) {
    if (include.file || include.name.empty()) return;
    const Origin origin{&file, include.line};
    if (first_origin_.line == 0) first_origin_ = origin;
    // cubinet still answers to the headers that torch has removed.
    const bool is_gone = !first_with(folders_, include.name) &&
                         is_one_of(split(include.name, '/')[0], {"ATen", "c10", "torch", "THC"});
    read_with_includes(is_gone ? "torch/extension.h" : include.name, origin);
  };
  for (const SourceFile& file : tree.files()) {
    for (const Include& include : file.includes) follow(include, file);
  }
  for (const auto& each : tree.learned()) follow(each.include, tree.files()[each.includer]);
  for (const Include& include : tree.forced_includes()) follow(include, tree.files()[0]);
  read_with_includes("cuda_runtime.h", first_origin_);
}

void RealHeaders::read_with_includes(std::string_view name, Origin origin) {
  // Each has the folder of the file that asks for it, and whether that is a library's.
  std::vector<std::tuple<std::string, Path, bool>> wanted{{std::string(name), {}, false}};
  while (!wanted.empty()) {
    auto [header, beside, is_library] = std::move(wanted.back());
    wanted.pop_back();
    // Thousands of operators are read only on demand. NVRTC has the intrinsics itself, for the
    // targets that have them.
    if (header.starts_with("ATen/ops/") || header.starts_with("sm_") || contains(header, "/sm_"))
      continue;
    Path path = beside / to_path(header);
    if (beside.empty() || !is_file(path)) {
      const auto folder = first_with(folders_, header);
      if (!folder) continue;
      path = folders_[*folder] / to_path(header);
      is_library = *folder < library_folders_;
    }
    if (!origins_.emplace(path.lexically_normal(), origin).second) continue;
    const std::string text = read_file(path).value_or("");
    const auto tokens = tokenize(text);
    on_disk_.read(tokens);
    for (const Tokens directive : directives(tokens)) {
      if (directive.size() < 3) continue;
      const auto operand = directive[2].text;
      if (directive[2].kind == Token::Kind::header_name) {
        wanted.emplace_back(operand.substr(1, operand.size() - 2),
                            operand[0] == '"' ? path.parent_path() : Path(), is_library);
      }
      if (directive[1] != "define" || !is_library) continue;
      library_macros_.emplace(operand);
      // The dtypes and the kinds of device are listed only in such macros.
      for (const Token& token : contains(operand, "_FORALL_") ? directive : Tokens()) {
        if (token.text[0] >= 'A' && token.text[0] <= 'Z')
          on_disk_.scope("ScalarType").names[std::string(token.text)];
      }
    }
  }
}

void RealHeaders::read_operator(std::string_view name) {
  // `add_out` and `add_Tensor` are in the headers of `add`.
  for (std::size_t end = name.size(); operators_ && end != 0 && end != std::string_view::npos;
       end = name.rfind('_', end - 1)) {
    for (const char* suffix :
         {".h", "_native.h", "_ops.h", "_cpu_dispatch.h", "_cuda_dispatch.h"}) {
      const Path path = *operators_ / to_path(concat(name.substr(0, end), suffix));
      if (!origins_.emplace(path, first_origin_).second) continue;
      const std::string text = read_file(path).value_or("");
      on_disk_.read(tokenize(text));
    }
  }
}

bool RealHeaders::is_operator(std::string_view name) const {
  for (const std::string_view suffix : {"", "_", "_out"}) {
    if (operators_ && name.ends_with(suffix) &&
        is_file(*operators_ /
                to_path(concat(name.substr(0, name.size() - suffix.size()), "_ops.h"))))
      return true;
  }
  return false;
}

/// Names that torch's macros put together, such as `kFloat` and `toFloat`.
bool RealHeaders::is_pasted(std::string_view name) const {
  if (name.starts_with("FLAGS_")) return !on_disk_.homes_of(name.substr(6)).empty();
  return (name.starts_with('k') && on_disk_.has("ScalarType", name.substr(1))) ||
         (name.starts_with("to") && on_disk_.has("ScalarType", name.substr(2)));
}

const DeclaredNames& RealHeaders::names_for(std::string_view scope) const {
  return first_part(scope) == "std" ? standard_ : on_disk_;
}

bool RealHeaders::has_anywhere(std::string_view name) {
  read_operator(name);
  return !on_disk_.homes_of(name).empty() || !standard_.homes_of(name).empty() || is_pasted(name);
}

bool RealHeaders::has(std::string_view scope, std::string_view name) {
  read_operator(name);
  if (scope.empty()) {
    return on_disk_.has("", name) || standard_.has("", name) ||
           (name.starts_with("FLAGS_") && is_pasted(name)) ||
           (!has_python_ && name.starts_with("Py")) || starts_with_one_of(name, built_in_prefixes);
  }
  const auto root = first_part(scope);
  const auto own = last_part(scope);
  const DeclaredNames& names = names_for(scope);
  if (!is_library_scope(scope)) return on_disk_.has("", root) && on_disk_.has(own, name);
  const bool is_torch = !is_one_of(root, {"std", "thrust", "cub", "__cubinet"});
  if (is_torch && !operators_) return true;  // nothing can show it to be wrong
  // Macros open the namespaces of Thrust and CUB. An alias's own members are not known either.
  const auto known = names.scopes().find(own);
  if (is_one_of(root, {"thrust", "cub", "__cubinet"}) || known == names.scopes().end())
    return has_anywhere(name);
  const bool may_be_pasted = name[0] == 'k' ? !known->second.is_class : own == "Scalar";
  return names.has(own, name) || (is_torch && may_be_pasted && is_pasted(name));
}

RealHeaders::Origin RealHeaders::origin_of(const Path& header) const {
  const auto found = origins_.find(header.lexically_normal());
  return found != origins_.end() ? found->second : first_origin_;
}

}  // namespace cubinet::detail
