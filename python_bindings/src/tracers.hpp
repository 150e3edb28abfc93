#pragma once

#include "python_bindings/src/interpreter_state.hpp"

namespace cubinet::python {

/// Throws `LaunchError` if torch is recording its operators, as `torch.jit.trace` and `make_fx` do.
/// They would leave out the launch of `kernel`. torch must have been imported.
void refuse_if_traced(const std::string& kernel);

}  // namespace cubinet::python
