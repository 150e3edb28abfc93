#include "runtime/deploy/exporting.hpp"

#include "runtime/base/text.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/host/libtorch_embedder.hpp"
#include "runtime/load/loaded_module.hpp"
#include "runtime/load/messages.hpp"

namespace cubinet::detail {
namespace {

constexpr const char* export_lookup = "export 1";
constexpr const char* host_key = "host code";
constexpr const char* linked_key = "linked";
constexpr const char* openmp_file = "libomp.so";

/// With torch's own headers, since the stand-ins call Python. Its module is left out by the linker.
Plan plan_without_python(const LoadContext& context, const ExtensionRequest& request) {
  Plan plan = plan_of(
      request, std::make_shared<FileShelf>(),
      std::make_shared<const Installed>(find_torch(context.package_dirs, request.torch_version)));
  plan.link_inputs = find_link_inputs(request.link_flags, context.package_dirs);
  const std::string module = request.name.substr(request.name.rfind('.') + 1);
  for (Fields* list : {&plan.link_inputs.words, &plan.link_inputs.key})
    list->insert(list->end(), {concat("--defsym=PyInit_", module, "=0"), "--strip-debug"});
  return plan;
}

/// With no debugging information, a library names only what it uses.
bool calls_python(const std::string& library) {
  return std::ranges::any_of(std::array{"libtorch_python.so", "PyEval_", "PyGILState_", "PyErr_"},
                             [&](const char* name) { return contains(library, name); });
}

Sections sections_of_host_code(host::ExtensionCode code) {
  Sections sections{{"library", std::move(code.library.bytes)},
                    {"imports", encode_fields(code.library.imports)}};
  // A letter for each file.
  for (const auto& [is_cuda, has_per_thread_stream] : code.files)
    sections["files"] += !is_cuda ? 'h' : has_per_thread_stream ? 't' : 'c';
  if (code.library.starts_threads) sections["threads"] = "";
  if (!code.library.openmp.empty()) sections["openmp"] = "";
  return sections;
}

host::ExtensionCode host_code_in(Entry entry, const Path& library) {
  Sections& sections = entry.sections;
  host::ExtensionCode code{
      .library = {to_text(library.filename()), std::move(sections.at("library")),
                  decode_fields(sections.at("imports")).value(), sections.contains("threads"),
                  sections.contains("openmp") ? library.parent_path() / openmp_file : Path()},
      .files = {},
      .device_side = {},
      .cuda_release = cuda_release_of(entry.id.builder),
      .has_libtorch = true,
      .calls_other_code = true};
  for (const char letter : sections.at("files"))
    code.files.push_back({letter != 'h', letter == 't'});
  return code;
}

struct ExportedKernels final : host::DeviceSide {
  const Driver& driver() override { return engine->driver(); }
  const DeviceFunction& function(const Context& context, const host::Kernel& kernel,
                                 const std::string& name) override {
    return of_file.at(kernel.file)->function(context, kernel.symbol, name, kernel.file);
  }
  cuda::Address address(const Context& context, const host::Variable& variable) override {
    return of_file.at(variable.file)->address(context, variable.symbol, variable.file);
  }

  std::shared_ptr<Engine> engine;
  std::vector<std::shared_ptr<LoadedModule>> of_file;
};

/// The host code for this machine. CUDA is started only if there is a choice.
const Bundle::Item& choose_host_code(Engine& engine, const Bundle& bundle) {
  std::map<std::string, const Bundle::Item*> by_target;
  Fields targets;
  for (const Bundle::Item& item : bundle.items()) {
    const EntryId& id = item.outline.id;
    if (id.lookup != export_lookup || !is_this_cubinet(id.builder)) {
      throw Error(
          "its bundle is not an export of the libcubinet that this program has loaded.\nExport it "
          "again with that cubinet.");
    }
    if (id.key != host_key) continue;
    by_target[id.target] = &item;
    targets.push_back(id.target);
  }
  if (by_target.size() == 1) return *by_target.begin()->second;
  const Target own = engine.choose_target({}, std::nullopt).target;
  std::vector<Target> fitting = own.forerunners();
  fitting.insert(fitting.begin(), own);
  for (const Target each : fitting) {
    if (by_target.contains(each.name())) return *by_target.at(each.name());
  }
  throw NoCodeError(concat("it has code for ", join(targets, ", "), ", but this GPU is ",
                           own.name(), ".\nExport it again with --arch ", own.name(), '.'));
}

void copy_into(const Path& from, const Path& to) {
  const auto bytes = read_file(from);
  if (!bytes) {
    throw ToolchainError(
        concat(to_text(from), " is missing.\nExport with cubinet's Python package, on Linux."));
  }
  write_by_rename(to, *bytes);
}

}  // namespace

std::vector<Entry> entries_to_export(const LoadContext& context, const ExtensionRequest& request) {
  const Plan plan = plan_without_python(context, request);
  const auto registers = [](const Plan::File& file) {
    return file.unit->tree.mentions("TORCH_LIBRARY") ||
           file.unit->tree.mentions("RegisterOperators");
  };
  if (std::ranges::none_of(plan.files, registers)) return {};
  Products products = obtain(context, plan);
  tell_messages(context, plan, products);

  std::vector<Entry> entries;
  const auto add = [&](const std::string& key, Sections sections) {
    entries.push_back({{export_lookup, key, context.target.name(), context.own_builder()},
                       concat(request.name, ' ', key),
                       {},
                       std::move(sections)});
  };
  add(host_key, sections_of_host_code(take_host_code(plan, products)));
  if (calls_python(entries[0].sections.at("library"))) {
    throw UnsupportedError(concat("the operators of ", request.name,
                                  " call Python.\nKeep pybind11 and Python's C API to its "
                                  "PYBIND11_MODULE, and the functions that only it binds."));
  }
  if (products.linked) add(linked_key, std::move(products.linked->entry.sections));
  for (std::size_t file = 0; file < plan.files.size() && !products.linked; ++file) {
    for (std::size_t part = 0; Built& each : products.files[file].device)
      add(concat("file ", file, " part ", part++), std::move(each.entry.sections));
  }
  return entries;
}

Path write_export(const Path& folder, const std::string& name, const std::vector<Entry>& entries) {
  std::filesystem::create_directories(folder);
  copy_into(workers_folder() / "libcubinet.so.0", folder / "libcubinet.so.0");
  if (std::ranges::any_of(entries,
                          [](const Entry& each) { return each.sections.contains("openmp"); }))
    copy_into(find_sysroot() / "lib" / openmp_file, folder / openmp_file);
  write_by_rename(folder / to_path(name + ".bundle"), encode_bundle(entries));
  Path library = folder / to_path(name + ".so");
  copy_into(workers_folder() / "cubinet-launcher.so", library);
  return library;
}

void start_export(const std::shared_ptr<Engine>& engine, const Path& library) {
  const Path file = Path(library).replace_extension(".bundle");
  try {
    const Bundle bundle(file);
    const Bundle::Item& chosen = choose_host_code(*engine, bundle);
    const std::string& target = chosen.outline.id.target;
    const auto module_of = [&](const std::string& key_start) {
      std::vector<Sections> pieces;
      for (const Bundle::Item& item : bundle.items()) {
        if (item.outline.id.target == target && item.outline.id.key.starts_with(key_start))
          pieces.push_back(bundle.read(item).sections);
      }
      if (pieces.empty()) return std::shared_ptr<LoadedModule>();
      return std::make_shared<LoadedModule>(
          engine, Settings(), Plan(), to_device_code(std::move(pieces), Target::parse(target)),
          LoadedModule::Rules());
    };
    host::ExtensionCode code = host_code_in(bundle.read(chosen), library);
    const auto kernels = std::make_shared<ExportedKernels>();
    kernels->engine = engine;
    const auto linked = module_of(linked_key);
    for (std::size_t i = 0; i < code.files.size(); ++i)
      kernels->of_file.push_back(linked ? linked : module_of(concat("file ", i, ' ')));
    code.device_side = kernels;
    const host::LibtorchEmbedder::Program program{[](const auto& task) { task(); },
                                                  [] { return false; }, std::nullopt};
    static auto& started = *new std::list<host::LibtorchEmbedder>();  // under the loader's lock
    started.emplace_back(std::move(code), program).start();
  } catch (const BundleError& error) {
    throw Error(concat(to_text(file), ' ', error.what(), ".\nExport it again."));
  }
}

}  // namespace cubinet::detail
