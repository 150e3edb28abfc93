// Forwards host code's calls to NVIDIA's libraries. compile/library_prototypes.hpp has seen to it
// that the name of such an import spells out its parameters.
#include "runtime/base/library_names.hpp"
#include "runtime/base/platform/foreign_call.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/library_calls.hpp"

#include <array>

namespace cubinet::detail::host {
namespace {

struct Prototype {
  const CudaLibrary* library;
  std::string name;
  std::vector<std::string> parameters;
};

bool is_real_type(std::string_view type) { return type == "float" || type == "double"; }

std::optional<Prototype> read_prototype(const std::string& symbol) {
  auto read = symbol.starts_with("_Z") ? read_symbol(symbol) : std::nullopt;
  if (!read || !is_identifier(read->name)) return std::nullopt;
  const bool is_of_runtime = read->name.starts_with("cubinet_cuda");
  if (is_of_runtime) read->name.erase(0, std::string_view("cubinet_").size());
  const CudaLibrary* library = library_of_function(read->name);
  if (library == nullptr || library->prefix == "cublas" ||
      (library->prefix == "cuda") != is_of_runtime)
    return std::nullopt;
  return Prototype{library, std::move(read->name), std::move(read->parameter_types)};
}

Forwarded& forwarded_by(Extension& extension, const Function& import) {
  if (const auto found = extension.forwarded.find(&import); found != extension.forwarded.end())
    return found->second;
  const Prototype called = read_prototype(import.name).value();
  const std::string& name = called.name;
  Forwarded plan = plan_forwarding(extension, name);
  for (std::size_t i = 0; i < called.parameters.size(); ++i) {
    plan.reals.push_back(is_real_type(called.parameters[i]));
    if (called.parameters[i] == "CUstream_st*") plan.stream = i;
  }
  plan.gives_entry_point =
      contains(name, "GetDriverEntryPoint") || contains(name, "GetProcAddress");
  return extension.forwarded[&import] = std::move(plan);
}

std::vector<ForeignArgument> arguments_at(const CallSite& site, Frame frame) {
  std::vector<ForeignArgument> arguments;
  for (const vm::Slot slot : site.arguments)
    arguments.push_back({{frame + slot.offset, slot.size}});
  return arguments;
}

/// The driver's functions take no reals.
void call_entry_point(Machine&, const Function& lent, const CallSite& site, Frame frame) {
  const auto result =
      call_foreign(reinterpret_cast<void*>(lent.constants[0]), arguments_at(site, frame));
  if (site.result.size != 0) set_register(frame, site.result.offset, result);
}

void forward_call(Machine& machine, const Function& import, const CallSite& site, Frame frame) {
  auto& call = static_cast<Invocation&>(machine);
  call.calling_file = import.file;
  const Forwarded& plan = forwarded_by(call.extension, import);
  auto arguments = arguments_at(site, frame);
  for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i].is_real = plan.reals[i];

  cuda::Handle stream = nullptr;
  if (plan.stream) {
    stream = read<cuda::Handle>(frame, site.arguments[*plan.stream].offset);
    arguments[*plan.stream].bytes = std::as_bytes(std::span(&stream, 1));
  }
  ForwardedCall under_way(call, plan, plan.stream ? &stream : nullptr);

  std::uint64_t result = 0;
  call.wait_if_shared([&] { result = call_foreign(plan.function, arguments); });
  if (site.result.size != 0) set_register(frame, site.result.offset, result);
  const auto status = static_cast<Status>(result);
  under_way.finish(status);
  if (plan.gives_entry_point && status == cuda::success) {
    const auto address = *read<const std::uint64_t*>(frame, site.arguments[1].offset);
    Function lent;
    lent.native = {call_entry_point};
    lent.constants = {address};
    if (address != 0) call.extension.lent_functions.try_emplace(address, std::move(lent));
  }
}

}  // namespace

vm::Import find_forwarded_import(const std::string& symbol, const ir::Function& declaration,
                                 int release) {
  const auto called = read_prototype(symbol);
  if (!called || called->parameters.size() != declaration.parameters.size()) return {};
  // A function of the user's may be named like one of a library's.
  const auto library = SharedLibrary::if_loaded(to_path(called->library->file_in(release)));
  if (library && library->find(called->name.c_str()) == nullptr) return {};
  std::size_t words = 0;
  for (std::size_t i = 0; i < called->parameters.size(); ++i) {
    const std::size_t size = declaration.parameters[i].size;
    words += (size + 7) / 8;
    if (contains(called->parameters[i], "::")) return {};
    if (contains(called->parameters[i], "(*)"))
      return {.refusal = called->name + ", which would call host code back"};
    if (size > 8 && size <= 16) words = SIZE_MAX / 2;
  }
  if (words > most_foreign_words ||
      std::ranges::count_if(called->parameters, is_real_type) > std::ptrdiff_t{most_foreign_reals})
    return {.refusal = called->name + ", whose parameters it cannot pass"};
  return {{forward_call, declaration.parameters.size()}};
}

}  // namespace cubinet::detail::host
