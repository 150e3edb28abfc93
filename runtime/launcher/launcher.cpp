// What `cubinet export` writes as NAME.so. Opening it starts the NAME.bundle beside it.
#include <dlfcn.h>

extern "C" void cubinet_start_export(const char* library);

namespace {

[[gnu::constructor]] void start() {
  Dl_info self{};
  ::dladdr(reinterpret_cast<void*>(start), &self);
  cubinet_start_export(self.dli_fname);
}

}  // namespace
