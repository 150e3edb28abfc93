// libFuzzer's way into each of our readers. The variable READER names one. A reader may refuse its
// input with its own error, and do nothing else.
#include <cstdlib>

#include "runtime/base/digest.hpp"
#include "runtime/base/text.hpp"
#include "runtime/deploy/manifest.hpp"
#include "runtime/ptx/outline.hpp"

namespace {

using namespace cubinet;
using namespace cubinet::detail;

// A fuzzer cannot guess a checksum, so the first two also get their input with a right one.

void entries(const std::string& bytes) {
  decode_entry(bytes);
  if (const auto entry = decode_entry("cubinet entry 1\n" + digest(bytes) + bytes)) {
    if (decode_entry(encode_entry(*entry)) != entry) std::abort();
  }
}

void read_bundle(const std::string& file) try {
  const Bundle bundle([&](std::uint64_t offset, std::uint64_t size) {
    return file.substr(std::min(offset, file.size()), size);
  });
  for (const auto& item : bundle.items()) encode_entry(bundle.read(item));
} catch (const BundleError&) {  // NOLINT(bugprone-empty-catch)
}

void bundles(const std::string& bytes) {
  read_bundle(bytes);
  const std::string size = std::to_string(bytes.size());
  read_bundle(
      concat("cubinet bundle 1\n", std::string(16 - size.size(), '0'), size, digest(bytes), bytes));
}

void manifests(const std::string& text) { read_manifest(text, "manifest.json"); }

void flags(const std::string& text) {
  const auto lines = split(text, '\n');
  const Fields entries(lines.begin(), lines.end());
  Flags read;
  read_host_flags(entries, read);
  read_nvcc_flags(convert_flag_paths(entries, false, [](const auto& path) { return path; }), read);
}

/// The first line is also what NVRTC asks for.
void includes(const std::string& text) {
  Source source{Path()};
  source.text = replace_all(text, "/", "_/");  // no absolute path, so no file is read
  SourceTree tree(source, {});
  tree.learn(source.text.substr(0, source.text.find('\n')));
  render_headers(tree, {.skip_kernel_bodies = true});
  leave_out_host_code(tree, "", {{0, 1}, {0, 2}});
  leave_out_all_host_code(tree, "");
}

void ptx_code(const std::string& text) try {
  ptx::used_variables(ptx::read_outline(text));
} catch (const ptx::Unreadable&) {  // NOLINT(bugprone-empty-catch)
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto reader =
      std::map<std::string, void (*)(const std::string&)>{
          {"entries", entries}, {"bundles", bundles},   {"manifests", manifests},
          {"flags", flags},     {"includes", includes}, {"ptx", ptx_code}}
          .at(environment("READER").value());
  try {
    reader({data, size});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
