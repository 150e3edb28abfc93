#include "runtime/extension/host_library.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/run_report.hpp"
#include "runtime/diagnosis/link_errors.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/extension/host_object.hpp"

namespace cubinet::detail {
namespace {

constexpr std::string_view link_words = "--gc-sections --no-demangle --threads=1 --error-limit=0";

/// See sysroot/native/support.cpp.
constexpr std::string_view wrapped_for_stand_ins =
    " --wrap=pthread_mutex_lock --wrap=pthread_rwlock_rdlock --wrap=pthread_rwlock_wrlock "
    "--wrap=pthread_once --wrap=__cxa_guard_acquire";

std::string room_for_folders() { return "/cubinet's folders" + std::string(4000, '.'); }

Fields link_options(const Flags& flags, const LinkInputs& inputs) {
  Fields options;
  if (!inputs.words.empty()) {
    options = {"--as-needed", "-rpath=" + room_for_folders()};
    options.insert(options.end(), inputs.words.begin(), inputs.words.end());
    options.emplace_back("--no-whole-archive");
  }
  const std::string words = concat(link_words, flags.installed ? "" : wrapped_for_stand_ins, ' ',
                                   replace_all(std::string(host_target.linker_options), "support",
                                               support_name(host_of(flags))));
  for (const auto word : split(words, ' ')) options.emplace_back(word);
  // After the sysroot's, since libtorch exports parts of those again.
  for (const Path& library : flags.installed ? flags.installed->libraries() : std::vector<Path>())
    options.push_back(to_text(library));
  return options;
}

/// torch's build compiles a C file as C++, so C++ may call it with no `extern "C"`.
Fields aliases_of_c_functions(const std::string& log, const std::vector<HostObject>& objects) {
  Fields options;
  for (const std::string& symbol : undefined_symbols_in(log)) {
    const std::string name = read_symbol(symbol).value_or(SymbolName{}).name;
    const auto may_define_it = [&](const HostObject& each) {
      const SourceFile& file = each.unit->tree.files()[0];
      return file.path.extension() == ".c" && contains(file.text, name);
    };
    if (name != symbol && is_identifier(name) && std::ranges::any_of(objects, may_define_it))
      options.push_back(concat("--defsym=", symbol, '=', name));
  }
  return options;
}

}  // namespace

Sections link_host_library(const CompileContext& context, const std::vector<HostObject>& objects,
                           const LinkInputs& inputs) {
  Job job;
  job.kind = Job::Kind::link_library;
  job.options = link_options(objects.at(0).unit->flags, inputs);
  Sections sections;
  std::set<std::string> imports;
  Fields exports;
  std::vector<const SourceTree*> trees;
  for (const auto& [unit, object] : objects) {
    job.headers[object_name(trees.size())] = object->at("object");
    trees.push_back(&unit->tree);
    const ClangReport report = report_in(*object);
    imports.insert(report.imports.begin(), report.imports.end());
    exports.insert(exports.end(), report.exports.begin(), report.exports.end());
    if (report.starts_threads) sections["threads"] = "";
    if (report.uses_openmp) sections["openmp"] = "";
  }
  JobResult result = run_and_report(context, find_sysroot(), job, 1);
  const std::string log = result.log;
  if (const Fields aliases = aliases_of_c_functions(log, objects); !aliases.empty()) {
    job.options.insert(job.options.end(), aliases.begin(), aliases.end());
    result = run_and_report(context, find_sysroot(), job, 2);
  }
  if (!has_compiled(result)) report_link_errors(log, trees, inputs.missing);
  sections["library"] = std::move(result.cubin);
  sections["imports"] = encode_fields({imports.begin(), imports.end()});
  sections["exports"] = encode_fields(exports);
  return sections;
}

std::string with_library_folders(std::string library, const LinkInputs& inputs) {
  const std::string room = room_for_folders();
  const std::size_t place = inputs.words.empty() ? std::string::npos : library.find(room);
  if (place == std::string::npos) return library;
  Fields folders;
  for (const Path& folder : inputs.folders) {
    if (std::ranges::count(folders, to_text(folder)) == 0) folders.push_back(to_text(folder));
  }
  std::string list = join(folders, ":");
  if (list.size() > room.size()) {
    throw ArgumentError(concat("the folders of an extension's libraries take more than ",
                               room.size(), " bytes to list.\nKeep them in fewer folders."));
  }
  list.resize(room.size());
  return library.replace(place, room.size(), list);
}

}  // namespace cubinet::detail
