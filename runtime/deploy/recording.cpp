#include <nlohmann/json.hpp>

#include "cache/compile_lock.hpp"
#include "runtime/base/text.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/load/variables.hpp"
#include "runtime/nvrtc/link_flags.hpp"
#include "runtime/source/encoding.hpp"

namespace cubinet::detail {
namespace {

using OrderedJson = nlohmann::ordered_json;

class Describer {
 public:
  explicit Describer(const Path& file) : folder_(file.parent_path().lexically_normal()) {}

  OrderedJson operator()(const KernelRequest& load) const {
    const bool is_text = load.source.path.empty();
    OrderedJson linked = OrderedJson::array();
    for (const Source& each : load.linked) linked.push_back(source(each, true));
    OrderedJson described = without_blanks(
        {{is_text ? "text" : "source", is_text ? load.source.text : path(load.source.path)},
         {"name", load.name},
         {"template_args", load.options.template_args},
         {"defines", load.options.defines},
         {"options", flags(load.options.options, false)},
         {"include_dirs", paths(load.options.include_dirs)},
         {"linked", linked}});
    if (load.tuned)
      described["tuned"] = {{"subject", load.tuned->subject}, {"winner", load.tuned->winner}};
    return described;
  }

  OrderedJson operator()(const ExtensionRequest& request) const {
    OrderedJson sources = OrderedJson::array();
    for (const auto& [each, is_cuda] : request.sources) sources.push_back(source(each, is_cuda));
    const Fields link_flags = convert_link_paths(
        request.link_flags, [&](const std::string& name) { return path(to_path(name)); });
    return without_blanks({{"extension", request.name},
                           {"sources", sources},
                           {"extra_cflags", flags(request.host_flags, true)},
                           {"extra_cuda_cflags", flags(request.cuda_flags, false)},
                           {"extra_ldflags", link_flags},
                           {"extra_include_paths", paths(request.include_dirs)},
                           {"torch", request.torch_version}});
  }

 private:
  [[nodiscard]] OrderedJson source(const Source& given, bool is_cuda) const {
    return given.path.empty() ? OrderedJson{{is_cuda ? "cuda" : "cpp", given.text}}
                              : OrderedJson(path(given.path));
  }

  /// The first member says what kind of load it is, so it always stays.
  static OrderedJson without_blanks(const OrderedJson& object) {
    OrderedJson kept;
    for (const auto& item : object.items()) {
      if (kept.empty() || (!item.value().empty() && item.value() != OrderedJson("")))
        kept[item.key()] = item.value();
    }
    return kept;
  }

  /// What lies under the manifest's folder moves with it. The rest, such as a package, stays put.
  [[nodiscard]] std::string path(const Path& given) const {
    if (given.empty()) return {};
    const Path whole = std::filesystem::absolute(given).lexically_normal();
    const Path relative = whole.lexically_relative(folder_);
    return to_text(relative.empty() || *relative.begin() == ".." ? whole : relative);
  }

  [[nodiscard]] Fields paths(const std::vector<Path>& given) const {
    Fields found;
    for (const Path& each : given) {
      if (!each.empty()) found.push_back(path(each));
    }
    return found;
  }

  [[nodiscard]] Fields flags(const Fields& given, bool for_host) const {
    return convert_flag_paths(given, for_host,
                              [&](const std::string& name) { return path(to_path(name)); });
  }

  Path folder_;
};

/// Returns whether any was new.
bool add_symbols(const std::vector<UsedSymbol>& used, OrderedJson& load) {
  bool has_added = false;
  for (const auto& [source, symbol] : used) {
    const OrderedJson item{{"source", source}, {"symbol", symbol}};
    OrderedJson& known = load["kernels"];
    if (std::find(known.begin(), known.end(), item) != known.end()) continue;
    known.push_back(item);
    has_added = true;
  }
  return has_added;
}

}  // namespace

std::optional<std::string> add_to_manifest(std::string_view text, const Path& file,
                                           const Request& load) {
  if (trim(text).empty()) text = R"({"version": 1, "loads": []})";
  read_manifest(text, file);  // what we do not understand, we do not rewrite
  OrderedJson document = OrderedJson::parse(decode_source(std::string(text), to_text(file)));
  OrderedJson& loads = document.at("loads");
  const OrderedJson described = std::visit(Describer(file), load);
  const auto is_this_load = [&](OrderedJson known) {
    known.erase("kernels");
    if (known.contains("tuned") && described.contains("tuned"))
      known["tuned"]["winner"] = described["tuned"]["winner"];
    return known == described;
  };
  const auto index = static_cast<std::size_t>(
      std::find_if(loads.begin(), loads.end(), is_this_load) - loads.begin());
  const bool is_new =
      index == loads.size() || (described.contains("tuned") && loads[index] != described);
  if (is_new) loads[index] = described;
  const auto* extension = std::get_if<ExtensionRequest>(&load);
  const bool has_new_symbols = extension != nullptr && add_symbols(extension->used, loads[index]);
  if (!is_new && !has_new_symbols) return std::nullopt;
  // It keeps the lowest version that will do, which an earlier release may still read.
  const int version = described.contains("extra_ldflags")                           ? 4
                      : described.contains("tuned") || described.contains("linked") ? 3
                      : has_new_symbols                                             ? 2
                                                                                    : 1;
  document["version"] = std::max(version, document["version"].get<int>());
  return document.dump(2) + '\n';
}

void record(const Request& load, const LoadContext& context) {
  const Path file = path_setting({}, "CUBINET_RECORD");
  if (file.empty()) return;
  const auto complain = [&](std::string_view cause) {
    context.warn(concat("loads are not being recorded in CUBINET_RECORD: ", cause));
  };
  try {
    std::filesystem::create_directories(file.parent_path());
    const CompileLock lock(Path(file) += ".lock", context.poll);
    // Reading it back makes up for a lock that does not work, as far as can be.
    for (int attempt = 0; attempt < 10; ++attempt) {
      const auto text = read_file(file);
      std::error_code ignored;
      if (!text && std::filesystem::exists(file, ignored))
        return complain("cannot read " + to_text(file));
      const auto added = add_to_manifest(text.value_or(""), file, load);
      if (!added) return;
      write_by_rename(file, *added);
    }
  } catch (const ArgumentError& error) {
    complain(error.what());
  } catch (const std::system_error& error) {
    complain(error.what());
  } catch (const OrderedJson::exception& error) {
    complain(error.what());
  }
}

}  // namespace cubinet::detail
