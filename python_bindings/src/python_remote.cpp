#include "python_bindings/src/python_remote.hpp"

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {
namespace {

class PythonRemote final : public detail::Remote {
 public:
  detail::Fields fetch(const std::string& slot) override {
    const GilHeld gil;
    detail::Fields entries;
    for (const nb::handle entry : call("fetch", slot)) {
      const auto bytes = nb::borrow<nb::bytes>(entry);
      entries.emplace_back(bytes.c_str(), bytes.size());
    }
    return entries;
  }

  void publish(const std::string& slot, const std::string& key, const std::string& entry) override {
    const GilHeld gil;
    call("publish", slot, to_str(key), nb::bytes(entry.data(), entry.size()));
  }

  bool lease(const std::string& slot) override {
    const GilHeld gil;
    return nb::cast<bool>(call("lease", slot));
  }

  void release(const std::string& slot) override {
    const GilHeld gil;
    call("release", slot);
  }

 private:
  template <class... Rest>
  static nb::object call(const char* method, const std::string& slot, const Rest&... rest) {
    try {
      const nb::object client = package_attribute("_core.remote", "current")();
      return Callback(nb::getattr(client, method))(to_str(slot), rest...);
    } catch (const nb::python_error& error) {
      if (!error.matches(package_attribute("_core.remote", "RemoteError"))) throw;
      throw detail::RemoteError(nb::str(error.value()).c_str());
    }
  }
};

}  // namespace

std::shared_ptr<detail::Remote> make_remote() { return std::make_shared<PythonRemote>(); }

}  // namespace cubinet::python
