#include "runtime/nvrtc/link_flags.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/library_names.hpp"
#include "runtime/base/platform/host.hpp"
#include "runtime/nvrtc/flags.hpp"

namespace cubinet::detail {
namespace {

struct LinkFlag {
  enum class Kind : std::uint8_t { folder, run_folder, library, file, mode };

  Kind kind;
  std::string value;

  [[nodiscard]] bool is_an_input() const { return kind == Kind::library || kind == Kind::file; }
};

/// The C and C++ libraries, torch's, and those of NVIDIA's whose calls cubinet forwards.
bool is_always_there(std::string_view library) {
  const auto is_forwarded = [&](const CudaLibrary& each) {
    return library == each.stem || library == concat(each.stem, "_static");
  };
  return is_one_of(library, {"c", "m", "dl", "rt", "pthread", "gomp", "omp", "stdc++", "stdc++fs",
                             "gcc", "gcc_s", "cudadevrt", "c10", "c10_cuda", "torch", "torch_cpu",
                             "torch_cuda", "torch_python"}) ||
         std::ranges::any_of(cuda_libraries, is_forwarded);
}

/// With those of `-Wl,` and `-Xlinker` among them.
Fields linker_words(const Fields& entries) {
  Fields words;
  for (const std::string& word : words_of(entries)) {
    if (word.starts_with("-Wl,")) {
      for (const auto each : split(std::string_view(word).substr(4), ',')) words.emplace_back(each);
    } else if (word != "-Xlinker") {
      words.push_back(word);
    }
  }
  return words;
}

std::vector<LinkFlag> read_link_flags(const Fields& entries) {
  using enum LinkFlag::Kind;
  const Fields words = linker_words(entries);
  std::vector<LinkFlag> flags;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const auto value_of = [&](std::string_view flag) -> std::optional<std::string> {
      if (!word.starts_with(flag)) return std::nullopt;
      if (word == flag) return ++i < words.size() ? words[i] : "";
      return std::string(word.substr(flag.size() + (word[flag.size()] == '=' ? 1 : 0)));
    };
    const auto is_an_object = [&] {
      return contains(word, ".so.") ||
             is_one_of(to_text(to_path(word).extension()), {".a", ".o", ".so", ".lib", ".obj"});
    };
    if (word.starts_with("-rpath-link") || value_of("-soname") || value_of("--soname")) continue;
    if (is_one_of(word, {"--whole-archive", "--no-whole-archive", "-Bstatic", "-Bdynamic"})) {
      flags.push_back({mode, std::string(word)});
    } else if (const auto searched = value_of("-L")) {
      flags.push_back({folder, *searched});
    } else if (const auto name = value_of("-l")) {
      if (!name->empty() && !is_always_there(*name)) flags.push_back({library, *name});
    } else if (const auto list = value_of(word.starts_with("--") ? "--rpath" : "-rpath")) {
      for (const auto each : split(*list, ':')) flags.push_back({run_folder, std::string(each)});
    } else if (!word.starts_with('-') && is_an_object()) {
      flags.push_back({file, std::string(word)});
    }
  }
  if (std::ranges::none_of(flags, &LinkFlag::is_an_input)) flags.clear();
  return flags;
}

/// The flags' own come first.
std::vector<Path> library_folders(const std::vector<LinkFlag>& flags,
                                  const std::vector<Path>& package_dirs) {
  std::vector<Path> folders;
  for (const auto& [kind, value] : flags) {
    if (kind == LinkFlag::Kind::folder) folders.push_back(to_path(value));
  }
  const std::string listed = environment("LIBRARY_PATH").value_or("");
  for (const auto each : split(listed, ':')) folders.push_back(to_path(each));
  for (const Path& packages : package_dirs) {
    for (const Path& each : list_folder(packages / "nvidia")) folders.push_back(each / "lib");
  }
  for (const char* root : {"/usr/local/cuda", "/usr/local", "/usr"}) {
    for (const auto each : cuda_layout().library_folders) folders.push_back(Path(root) / each);
  }
  std::erase_if(folders, [](const Path& folder) { return !is_folder(folder); });
  return folders;
}

/// A wheel, or a machine with no development package, has only `libname.so.2`.
std::optional<Path> find_library(const std::string& name, const std::vector<Path>& folders,
                                 bool is_static) {
  for (const Path& folder : folders) {
    std::vector<Path> files{folder / concat("lib", name, ".a")};
    if (name.starts_with(':')) {
      files = {folder / name.substr(1)};
    } else if (!is_static) {
      files.insert(files.begin(), folder / concat("lib", name, ".so"));
      if (std::ranges::none_of(files, is_file))
        files = list_folder(folder, concat("lib", name, ".so."));
    }
    if (const auto found = std::ranges::find_if(files, is_file); found != files.end())
      return *found;
  }
  return std::nullopt;
}

void add_link_input(const Path& given, LinkInputs& inputs) {
  const Path file = std::filesystem::absolute(given);
  const std::string name = to_text(file.filename());
  inputs.files.push_back(file);
  if (!contains(name, ".so")) {
    inputs.words.push_back(to_text(file));
    inputs.key.push_back(digest_of_file(file).value_or(""));
    return;
  }
  // By its path, one with no soname would be remembered by that path.
  inputs.words.insert(inputs.words.end(), {"-L" + to_text(file.parent_path()), "-l:" + name});
  // Only a new major version needs a new link.
  const std::string real = to_text(std::filesystem::canonical(file).filename());
  inputs.key.push_back(
      concat(real.substr(0, real.find(".so")), ".so.", between(real, ".so.", ".").value_or("")));
  inputs.folders.push_back(file.parent_path());
}

}  // namespace

LinkInputs find_link_inputs(const Fields& entries, const std::vector<Path>& package_dirs) {
  using enum LinkFlag::Kind;
  const std::vector<LinkFlag> flags = read_link_flags(entries);
  LinkInputs inputs;
  if (flags.empty()) return inputs;
  const std::vector<Path> folders = library_folders(flags, package_dirs);
  bool is_static = false;
  for (const auto& [kind, value] : flags) {
    if (kind == run_folder) {
      inputs.folders.push_back(to_path(value));
    } else if (kind == mode && value.starts_with("-B")) {
      is_static = value == "-Bstatic";
    } else if (kind == mode && host_system == "linux") {
      inputs.words.push_back(inputs.key.emplace_back(value));
    } else if (kind == library || kind == file) {
      const auto found = kind == file ? to_path(value) : find_library(value, folders, is_static);
      if (found && is_file(*found) && host_system == "linux") {
        add_link_input(*found, inputs);
      } else {
        inputs.missing.push_back(kind == file ? value : "-l" + value);
      }
    }
  }
  // An object that nvcc has made registers its kernels with CUDA's runtime.
  const auto is_linked_in = [](const std::string& word) { return !word.starts_with('-'); };
  if (const auto runtime = find_library("cudart", folders, false);
      runtime && std::ranges::any_of(inputs.words, is_linked_in))
    add_link_input(*runtime, inputs);
  return inputs;
}

Fields convert_link_paths(const Fields& entries,
                          const std::function<std::string(const std::string&)>& convert) {
  using enum LinkFlag::Kind;
  Fields converted;
  for (const auto& [kind, value] : read_link_flags(entries)) {
    if (kind == library || kind == mode) {
      converted.push_back((kind == mode ? "-Wl," : "-l") + value);
    } else if (const std::string path = value.starts_with('$') ? value : convert(value);
               !path.empty()) {
      converted.push_back(concat(kind == folder ? "-L"
                                 : kind == file ? ""
                                                : "-Wl,-rpath,",
                                 '"', path, '"'));
    }
  }
  return converted;
}

}  // namespace cubinet::detail
