#include <nlohmann/json.hpp>

#include "runtime/base/text.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/nvrtc/link_flags.hpp"
#include "runtime/source/encoding.hpp"

namespace cubinet::detail {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;

/// A value, with its place for messages.
class Node {
 public:
  Node(const Json& value, std::string place, const Path& file)
      : value_(&value), place_(std::move(place)), file_(&file) {}

  [[noreturn]] void refuse(const std::string& complaint) const {
    throw ArgumentError(
        concat(to_text(*file_), ": ", place_.empty() ? "it" : place_, ' ', complaint, '.'));
  }

  void expect(bool holds, std::string_view wanted) const {
    if (!holds)
      refuse(concat("is ", value_->is_null() ? "missing" : concat("of type ", value_->type_name()),
                    ".\nIt must be ", wanted));
  }

  void allow_keys(std::initializer_list<std::string_view> known) const {
    for (const auto& [key, node] : members()) {
      if (!is_one_of(key, known))
        node.refuse("is not a known key.\nUse one of: " + join(known, ", "));
    }
  }

  const Json* operator->() const { return value_; }

  /// Null if it is missing.
  Node operator[](const std::string& key) const {
    static const Json missing;
    return {value_->contains(key) ? value_->at(key) : missing,
            place_.empty() ? key : concat(place_, '.', key), *file_};
  }

  [[nodiscard]] std::vector<std::pair<std::string, Node>> members() const {
    expect(value_->is_object() || value_->is_null(), "an object");
    std::vector<std::pair<std::string, Node>> found;
    for (const auto& item : value_->items()) found.emplace_back(item.key(), (*this)[item.key()]);
    return found;
  }

  [[nodiscard]] std::vector<Node> items() const {
    expect(value_->is_array() || value_->is_null(), "a list");
    std::vector<Node> found;
    for (const Json& item : *value_)
      found.emplace_back(item, concat(place_, '[', found.size(), ']'), *file_);
    return found;
  }

  [[nodiscard]] std::string text() const {
    expect(value_->is_string(), "a string");
    return value_->get<std::string>();
  }
  [[nodiscard]] std::string optional_text() const { return value_->is_null() ? "" : text(); }

  /// A string, a number or a bool, as C++.
  [[nodiscard]] std::string code() const {
    expect(value_->is_primitive() && !value_->is_null(), "a string, a number or a bool");
    return value_->is_string() ? text() : value_->dump();
  }

  [[nodiscard]] Path beside(const std::string& name) const {
    return file_->parent_path() / to_path(replace_all(name, "\\", "/"));
  }
  [[nodiscard]] Path path() const { return beside(text()); }

  [[nodiscard]] std::vector<Path> paths() const {
    std::vector<Path> found;
    for (const Node& item : items()) found.push_back(item.path());
    return found;
  }

  [[nodiscard]] Strings flags(bool for_host) const {
    Strings given;
    for (const Node& item : items()) given.push_back(item.text());
    try {
      return convert_flag_paths(given, for_host,
                                [&](const std::string& name) { return to_text(beside(name)); });
    } catch (const ArgumentError& error) {
      refuse(concat(
          "is wrong: ",
          std::string_view(error.what()).substr(0, std::string_view(error.what()).size() - 1)));
    }
  }

 private:
  const Json* value_;
  std::string place_;
  const Path* file_;
};

Source inline_source(const Node& text) {
  Source source{Path()};
  source.text = text.text();
  return source;
}

/// As `load_kernel` spells them.
std::string macro_value(const Node& node) {
  if (node->is_null() || node->is_boolean())
    return node->is_null() || node->get<bool>() ? "1" : "0";
  return node.code();
}

/// A path, or text that is `{"cuda": ...}` or `{"cpp": ...}`.
ExtensionSource read_source(const Node& item) {
  if (!item->is_object()) return {item.path(), is_one_of(suffix_of(item.path()), {".cu", ".cuh"})};
  item.allow_keys({"cpp", "cuda"});
  const bool is_cuda = item->contains("cuda");
  return {inline_source(item[is_cuda ? "cuda" : "cpp"]), is_cuda};
}

/// Makes of each load one for each value, or each in a list of them.
template <class Set>
void expand(std::vector<KernelRequest>& loads, std::size_t room, const Node& given, Set set) {
  const auto values = given->is_array() ? given.items() : std::vector{given};
  if (values.empty()) given.refuse("is an empty list.\nGive it at least one value");
  if (loads.size() * values.size() > room) {
    given.refuse(
        concat("expands the manifest past ", max_manifest_loads, " loads.\nList fewer values"));
  }
  const std::vector<KernelRequest> before = std::exchange(loads, {});
  for (const Node& value : values) {
    for (const KernelRequest& load : before) set(loads.emplace_back(load).options, value);
  }
}

void add_kernel_loads(const Node& node, std::vector<Request>& loads) {
  node.allow_keys({"source", "text", "name", "template_args", "defines", "options", "include_dirs",
                   "linked", "tuned"});
  if (node->contains("source") == node->contains("text"))
    node.refuse("does not say what to load.\nGive it one of source, text or extension");
  KernelRequest load{
      node->contains("text") ? inline_source(node["text"]) : Source(node["source"].path()),
      node["name"].optional_text(),
      {.options = node["options"].flags(false), .include_dirs = node["include_dirs"].paths()}};
  for (const Node& item : node["linked"].items()) load.linked.push_back(read_source(item).source);
  if (const Node tuned = node["tuned"]; !tuned->is_null()) {
    tuned.allow_keys({"subject", "winner"});
    load.tuned = {tuned["subject"].text(), tuned["winner"].text()};
  }

  std::vector<KernelRequest> all{load};
  const std::size_t room = max_manifest_loads - loads.size();
  for (const Node& item : node["template_args"].items()) {
    expand(all, room, item, [](Options& options, const Node& value) {
      options.template_args.push_back(value.code());
    });
  }
  for (const auto& member : node["defines"].members()) {
    expand(all, room, member.second, [&](Options& options, const Node& value) {
      options.defines[member.first] = macro_value(value);
    });
  }
  loads.insert(loads.end(), all.begin(), all.end());
}

ExtensionRequest read_extension(const Node& node) {
  node.allow_keys({"extension", "sources", "extra_cflags", "extra_cuda_cflags", "extra_ldflags",
                   "extra_include_paths", "torch", "kernels"});
  ExtensionRequest request{node["extension"].text(),
                           {},
                           node["extra_cflags"].flags(true),
                           node["extra_cuda_cflags"].flags(false),
                           node["extra_include_paths"].paths(),
                           node["torch"].optional_text()};
  for (const Node& item : node["extra_ldflags"].items()) request.link_flags.push_back(item.text());
  request.link_flags = convert_link_paths(
      request.link_flags, [&](const std::string& name) { return to_text(node.beside(name)); });
  for (const Node& item : node["sources"].items()) request.sources.push_back(read_source(item));
  if (request.sources.empty())
    node["sources"].refuse("has no files.\nList the extension's sources");
  for (const Node& item : node["kernels"].items()) {
    item.allow_keys({"source", "symbol"});
    const Node source = item["source"];
    source.expect(source->is_number_unsigned(), "the index of one of the sources");
    if (source->get<std::size_t>() >= request.sources.size())
      source.refuse("is past the end of the sources.\nThey are counted from 0");
    request.used.push_back({source->get<std::size_t>(), item["symbol"].text()});
  }
  return request;
}

Json parse(std::string_view text, const Path& file) {
  try {
    return Json::parse(decode_source(std::string(text), to_text(file)));
  } catch (const Json::exception& error) {
    throw ArgumentError(concat(to_text(file), ": ", between(error.what(), "] ", "\n").value_or(""),
                               ".\nCorrect its JSON."));
  } catch (const CompileError& error) {
    throw ArgumentError(error.what());
  }
}

}  // namespace

std::vector<Request> read_manifest(std::string_view text, const Path& file) {
  const Json document = parse(text, file);
  const Node root(document, "", file);
  root.expect(document.is_object(), R"(an object, such as {"version": 1, "loads": []})");
  const Node version = root["version"];
  version.expect(version->is_number_unsigned() && version->get<std::uint64_t>() != 0,
                 "1, 2, 3 or 4");
  if (version->get<std::uint64_t>() > 4) root.refuse("is from a newer cubinet.\nUpgrade cubinet");
  root.allow_keys({"version", "loads"});
  root["loads"].expect(root["loads"]->is_array(), "a list");

  std::vector<Request> loads;
  for (const Node& node : root["loads"].items()) {
    if (loads.size() == max_manifest_loads)
      node.refuse(
          concat("is past the limit of ", max_manifest_loads, " loads.\nSplit the manifest"));
    if (node->contains("extension")) {
      loads.emplace_back(read_extension(node));
    } else {
      add_kernel_loads(node, loads);
    }
  }
  return loads;
}

}  // namespace cubinet::detail
