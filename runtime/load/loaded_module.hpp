// Compiled code on its way to each GPU that runs it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/binary/device_code.hpp"
#include "runtime/driver/device_slots.hpp"
#include "runtime/load/engine.hpp"

namespace cubinet::detail {

/// These load the code that has the symbol, if the context does not have it yet. `name` is for
/// messages. `file` is the one that defines the symbol, where several were linked.
struct DeviceSymbols {
  virtual ~DeviceSymbols() = default;
  virtual const DeviceFunction& function(const Context& context, std::string symbol,
                                         const std::string& name, std::size_t file) = 0;
  virtual cuda::Address address(const Context& context, std::string symbol, std::size_t file) = 0;
};

/// Compiled once for the first target. A GPU of another architecture gets its own compile, from the
/// same text, when it is first used.
class LoadedModule final : public DeviceSymbols {
 public:
  struct Rules {
    bool follows_device = false;  ///< otherwise every GPU gets the same code
    bool shared = false;  ///< equal code in this engine is loaded once, and so shares its variables
    bool is_trial = false;  ///< its code leaves the GPU with it
  };

  /// `plan` is for one file, or for all those whose device code is linked.
  LoadedModule(std::shared_ptr<Engine> engine, Settings settings, Plan plan, DeviceCode code,
               Rules rules)
      : engine_(std::move(engine)),
        settings_(std::move(settings)),
        plan_(std::move(plan)),
        code_(std::move(code)),
        rules_(rules) {}
  ~LoadedModule() override;

  [[nodiscard]] const DeviceCode& code() const { return code_; }
  [[nodiscard]] Engine& engine() const { return *engine_; }
  /// Until then, its variables have their initial values.
  [[nodiscard]] bool is_on_a_gpu() const { return is_on_a_gpu_; }

  const DeviceFunction& function(const Context& context, std::string symbol,
                                 const std::string& name, std::size_t file) override {
    DeviceModule& module = on(context, symbol, file);
    return module.function(symbol, name);
  }
  cuda::Address address(const Context& context, std::string symbol, std::size_t file) override {
    const DeviceModule& module = on(context, symbol, file);
    return module.variable(symbol);
  }

  /// These throw `ArgumentError`, listing what there is, unless exactly one fits.
  [[nodiscard]] const KernelInfo& kernel(const std::string& name) const;
  [[nodiscard]] const VariableInfo& variable(const std::string& name) const;
  [[nodiscard]] bool has_variable(const std::string& name) const;

  /// Copy a whole variable, in order on `stream`, and wait.
  void read(const VariableInfo& variable, std::span<std::byte> into, void* stream,
            std::optional<int> device);
  void write(const VariableInfo& variable, std::span<const std::byte> from, void* stream,
             std::optional<int> device);

 private:
  /// `symbol` becomes the name that it has there.
  DeviceModule& on(const Context& context, std::string& symbol, std::size_t file);
  const DeviceCode& code_for(int device);
  void copy(const VariableInfo& variable, std::span<const std::byte> host, bool to_device,
            void* stream, std::optional<int> device);

  std::shared_ptr<Engine> engine_;
  Settings settings_;
  Plan plan_;
  DeviceCode code_;
  Rules rules_;
  std::atomic<bool> is_on_a_gpu_ = false;
  std::mutex mutex_;
  std::map<std::string, DeviceCode> other_targets_;
  std::map<std::pair<Home, std::size_t>, std::shared_ptr<DeviceModule>>
      loaded_;  ///< by home and group
};

/// Takes the device code of `file` out of `products`, or else the linked code of all the files.
DeviceCode take_device_code(const Plan& plan, Products& products, std::size_t file, Target target);

/// An entry holds no path, so its line information is given those of `files` as it is loaded.
/// An extension's inline text is saved for that. A kernel's `cubin` is public, and keeps its bytes.
void name_real_files(Sections& sections, std::span<const Plan::File> files, bool is_an_extension);

class LoadedKernel {
 public:
  LoadedKernel(std::shared_ptr<LoadedModule> module, const std::string& name)
      : module_(std::move(module)), info_(module_->kernel(name)) {}

  [[nodiscard]] const KernelInfo& info() const { return info_; }
  [[nodiscard]] Engine& engine() const { return module_->engine(); }

  [[nodiscard]] const Binary& binary() const { return module_->code().binary; }
  /// On that GPU, or else the thread's current one.
  [[nodiscard]] int occupancy(Dim3 block, std::int64_t shared_mem, std::optional<int> device) const;

  /// `device` is used if neither an array nor the stream selects one. Without `may_load`, returns
  /// false and does nothing where the kernel would first have to be loaded, which is slow.
  bool launch(const Launch& shape, std::span<const Argument> arguments, std::optional<int> device,
              bool may_load);

 private:
  std::shared_ptr<LoadedModule> module_;
  const KernelInfo& info_;
  DeviceSlots<DeviceFunction> functions_;
};

}  // namespace cubinet::detail
