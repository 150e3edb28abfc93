#include "runtime/binary/device_symbols.hpp"

#include <deque>
#include <unordered_map>
#include <utility>

#include "runtime/base/blockers.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/ptx/outline.hpp"

namespace cubinet::detail {
namespace {

using ptx::Linkage;

/// One name in one file.
struct DeviceSymbol {
  std::size_t file = 0;
  std::string_view name;
  Linkage linkage = Linkage::external;  ///< of its definition, if the file has one
  bool is_kernel = false;
  std::string_view space;     ///< empty for a function
  std::string_view contents;  ///< a body or an initialiser
  bool is_kept = false;
  std::string linked_name;

  [[nodiscard]] std::string readable() const {
    return demangle(std::string(name)).value_or(std::string(name));
  }
  /// Host code could name it in `cudaMemcpyToSymbol`.
  [[nodiscard]] bool is_users_variable() const {
    return is_one_of(space, {".global", ".const"}) &&
           !starts_with_one_of(name,
                               {"$", "__unnamed", "__const", "__cubinet", "_ZT", "_ZSt", "_ZNSt",
                                "_ZN9__cubinet", "_ZN3c10", "_ZN2at", "_ZN4cuda3std"});
  }
  [[nodiscard]] bool comes_with_the_gpu() const {
    return space == ".shared" || is_one_of(name, {"vprintf", "malloc", "free", "__assertfail"}) ||
           starts_with_one_of(name, {"__cuda_", "__nv_"});
  }
};

/// A declaration or a definition.
struct DeviceItem {
  DeviceSymbol* symbol;
  std::string_view text;  ///< all of it
  std::string_view head;  ///< without a body or an initialiser
};

class SymbolResolver {
 public:
  explicit SymbolResolver(const std::vector<RelocatableFile>& files) : files_(files) {
    for (const auto& file : files) list(ptx::read_outline(file.ptx));
  }

  void keep_what_is_needed() {
    std::vector<Blocker> blockers;
    for (DeviceSymbol& symbol : symbols_) {
      if (symbol.linkage == Linkage::external || !(symbol.is_kernel || symbol.is_users_variable()))
        continue;
      // A variable that needs host code is the host's.
      if (auto blocker = keep(symbol); blocker && symbol.is_kernel)
        blockers.push_back(std::move(*blocker));
    }
    if (!blockers.empty()) report_blockers(blockers);
  }

  /// What other files can see has the first choice of names.
  Renamings choose_names() {
    Renamings renamings;
    std::set<std::string_view> taken;
    for (const bool is_private : {false, true}) {
      for (DeviceSymbol& symbol : symbols_) {
        if (!symbol.is_kept || symbol.linkage == Linkage::external || meaning(symbol) != &symbol ||
            (symbol.linkage == Linkage::internal) != is_private)
          continue;
        symbol.linked_name = symbol.name;
        if (taken.insert(symbol.name).second) continue;
        symbol.linked_name += concat('$', symbol.file);
        if (symbol.is_kernel || symbol.is_users_variable())
          renamings[renaming_key(symbol.file, symbol.name)] = symbol.linked_name;
      }
    }
    return renamings;
  }

  [[nodiscard]] std::string write(std::size_t file) const {
    const std::string_view whole = files_[file].ptx;
    std::string text;
    std::set<const DeviceSymbol*> declared;
    const char* done = whole.data();
    for (const auto& [symbol, all, head] : items_[file]) {
      text.append(done, all.data());
      done = all.data() + all.size();
      if (!symbol->is_kept) continue;
      if (symbol->linkage != Linkage::external && meaning(*symbol) != symbol) {
        if (declared.insert(symbol).second)
          text += concat(".extern", head.substr(std::string_view(".weak").size()), ';');
        continue;
      }
      // The driver finds only what is visible.
      const bool is_sought = symbol->is_kernel || symbol->is_users_variable();
      if (is_sought && starts_with_one_of(all, {".entry", ".global", ".const"}))
        text += ".visible ";
      text += all;
    }
    text.append(done, whole.data() + whole.size());
    return with_linked_names(text, file);
  }

 private:
  void list(const ptx::Outline& outline) {
    const std::size_t file = by_name_.size();
    auto& own = by_name_.emplace_back();
    auto& items = items_.emplace_back();
    const auto add = [&](std::string_view name, Linkage linkage) -> DeviceSymbol& {
      DeviceSymbol*& symbol = own[name];
      if (symbol == nullptr) symbol = &symbols_.emplace_back();
      symbol->file = file;
      symbol->name = name;
      if (linkage == Linkage::external) return *symbol;
      // NVRTC marks as weak even a template's instance on something private, which it names after
      // its input.
      const bool is_private = linkage == Linkage::weak && contains(name, "_cubinet_cu_");
      symbol->linkage = is_private ? Linkage::internal : linkage;
      if (symbol->linkage != Linkage::internal) exported_.emplace(name, symbol);
      return *symbol;
    };
    for (const auto& function : outline.functions) {
      DeviceSymbol& symbol =
          add(function.name, function.body ? function.linkage : Linkage::external);
      symbol.is_kernel = function.is_kernel;
      if (function.body) symbol.contents = *function.body;
      const std::string_view last = function.body.value_or(function.head);
      items.push_back(
          {&symbol, {function.head.data(), last.data() + last.size() + 1}, function.head});
    }
    for (const auto& variable : outline.variables) {
      DeviceSymbol& symbol = add(variable.storage.name, variable.linkage);
      symbol.space = variable.space;
      symbol.contents = variable.initializer;
      items.push_back({&symbol,
                       {variable.text.data(), variable.text.size() + 1},
                       variable.text.substr(0, variable.text.find('='))});
    }
    std::sort(items.begin(), items.end(),
              [](const auto& a, const auto& b) { return a.text.data() < b.text.data(); });
  }

  /// The definition that a file means by the name, by the rules of host code's linker. It is the
  /// symbol itself if there is none, and null if there are two.
  [[nodiscard]] DeviceSymbol* meaning(DeviceSymbol& symbol) const {
    if (symbol.linkage != Linkage::external &&
        (symbol.linkage != Linkage::weak || symbol.is_kernel))
      return &symbol;
    DeviceSymbol* chosen = nullptr;
    for (auto [each, end] = exported_.equal_range(symbol.name); each != end; ++each) {
      const bool is_strong = each->second->linkage == Linkage::visible;
      if (is_strong && chosen != nullptr && chosen->linkage == Linkage::visible) return nullptr;
      if (is_strong || chosen == nullptr) chosen = each->second;
    }
    return chosen != nullptr ? chosen : &symbol;
  }

  /// Keeps `root` and all that it needs, or else nothing.
  std::optional<Blocker> keep(DeviceSymbol& root) {
    std::vector<DeviceSymbol*> added;
    const auto add = [&](DeviceSymbol* symbol) {
      if (!std::exchange(symbol->is_kept, true)) added.push_back(symbol);
    };
    add(&root);
    for (std::size_t next = 0; next < added.size(); ++next) {
      DeviceSymbol& symbol = *added[next];
      DeviceSymbol* const meant = meaning(symbol);
      std::optional<Blocker> blocker = objection(symbol, meant);
      if (!blocker) add(meant);
      for (ptx::Reader reader(meant == &symbol ? symbol.contents : "");
           !blocker && !reader.done();) {
        const auto found = by_name_[symbol.file].find(reader.next());
        if (found == by_name_[symbol.file].end()) continue;
        add(found->second);
        if (found->second->is_kernel) blocker = no_device_runtime(symbol);
      }
      if (!blocker) continue;
      for (DeviceSymbol* each : added) each->is_kept = false;
      return blocker;
    }
    return std::nullopt;
  }

  [[nodiscard]] Blocker no_device_runtime(const DeviceSymbol& symbol) const {
    return {{files_[symbol.file].name, 0, 0,
             "cubinet does not support launches or CUDA runtime calls in device code"},
            Fault::cubinet,
            "Make them from host code."};
  }

  [[nodiscard]] std::optional<Blocker> objection(const DeviceSymbol& symbol,
                                                 const DeviceSymbol* meant) const {
    const auto misuse = [&](const char* cause, const char* advice) {
      const std::string name = symbol.readable();
      return Blocker{
          {files_[symbol.file].name, 0, 0, concat("device code uses ", name, ", which ", cause)},
          Fault::user,
          advice};
    };
    if (meant == nullptr)
      return misuse("two files define", "Keep one definition, or make it static or inline.");
    if (meant->linkage != Linkage::external || meant->comes_with_the_gpu()) return std::nullopt;
    if (starts_with_one_of(symbol.name, {"__cudaCDP", "cuda", "cubinet_cuda"}))
      return no_device_runtime(symbol);
    return misuse("no CUDA file of the extension defines",
                  "Add the file that defines it to the sources. No library is linked.");
  }

  /// A debugger's tables go too, since they describe the functions that were removed.
  [[nodiscard]] std::string with_linked_names(std::string_view text, std::size_t file) const {
    std::string result;
    const char* done = text.data();
    const auto replace = [&](std::string_view first, const char* end, std::string_view with) {
      result.append(done, first.data()).append(with);
      done = end;
    };
    for (ptx::Reader reader(text); !reader.done();) {
      const auto word = reader.next();
      if (word == ".section" && reader.next() != ".debug_str") {
        const auto inside = reader.braces();
        replace(word, inside.data() + inside.size() + 1, "");
      } else if (word == ".target") {
        const auto line = reader.rest_of_line();
        replace(line, line.data() + line.size(), replace_all(std::string(line), ", debug", ""));
      } else if (const auto found = by_name_[file].find(word); found != by_name_[file].end()) {
        const DeviceSymbol* meant = meaning(*found->second);
        if (meant != nullptr && !meant->linked_name.empty())
          replace(word, word.data() + word.size(), meant->linked_name);
      }
    }
    return result.append(done, text.data() + text.size());
  }

  const std::vector<RelocatableFile>& files_;
  std::deque<DeviceSymbol> symbols_;
  std::vector<std::unordered_map<std::string_view, DeviceSymbol*>> by_name_;  ///< for each file
  std::vector<std::vector<DeviceItem>> items_;  ///< for each file, in its order
  std::multimap<std::string_view, DeviceSymbol*> exported_;
};

}  // namespace

std::string renaming_key(std::size_t file, std::string_view symbol) {
  return concat(file, ' ', symbol);
}

Renamings resolve_device_symbols(std::vector<RelocatableFile>& files) {
  const std::vector<RelocatableFile> originals = std::exchange(files, {});
  SymbolResolver resolver(originals);
  resolver.keep_what_is_needed();
  Renamings renamings = resolver.choose_names();
  for (std::size_t i = 0; i < originals.size(); ++i)
    files.push_back({originals[i].name, resolver.write(i)});
  return renamings;
}

}  // namespace cubinet::detail
