#include "python_bindings/src/launch_call.hpp"

#include "python_bindings/src/argument_reader.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

using detail::concat;

/// One that does not fit is clamped, and then refused with the device's limit.
std::int64_t read_extent(nb::handle object, const char* keyword) {
  const nb::object number = plain_number(object);
  if (!PyLong_Check(number.ptr())) {
    throw ArgumentError(
        concat(keyword, " holds ", describe_type(object), ".\nUse integers; divide with //."));
  }
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  return overflow == 0 ? value : overflow * std::numeric_limits<std::int64_t>::max();
}

void wait_for_stream(int device, void* stream) {
  const detail::Driver& driver = engine()->driver();
  const detail::ContextScope scope(driver, driver.context_for(device, stream));
  if (!driver.is_capturing(stream))
    driver.check(driver.api().synchronize_stream(stream), "finish a launch");
}

/// Returns the stream, if one is named.
std::optional<void*> read_keywords(PyObject* const* values, PyObject* names, Launch& shape) {
  enum Keyword : std::uint8_t { grid, block, shared_mem, stream, cluster, cooperative, overlap };
  static const std::array known{interned("grid"),   interned("block"),   interned("shared_mem"),
                                interned("stream"), interned("cluster"), interned("cooperative"),
                                interned("overlap")};
  std::array<nb::handle, 7> given{};
  for (Py_ssize_t i = 0, count = names != nullptr ? PyTuple_Size(names) : 0; i < count; ++i) {
    const nb::handle name = PyTuple_GetItem(names, i);
    auto found =
        std::find_if(known.begin(), known.end(), [&](nb::handle each) { return each.is(name); });
    if (found == known.end()) {
      found = std::find_if(known.begin(), known.end(),
                           [&](nb::handle each) { return each.equal(name); });
    }
    if (found == known.end()) {
      throw ArgumentError(
          concat("a launch has no keyword '", nb::str(name).c_str(),
                 "'.\nPass the kernel's arguments by position, then grid, block, shared_mem, "
                 "stream, cluster, cooperative or overlap."));
    }
    if (values[i] != Py_None) given[found - known.begin()] = values[i];
  }
  if (!given[grid] || !given[block]) {
    throw ArgumentError("a launch needs its shape.\nGive grid= and block=, by keyword.");
  }
  shape.grid = read_shape(given[grid], "grid");
  shape.block = read_shape(given[block], "block");
  if (given[shared_mem]) shape.shared_mem = read_extent(given[shared_mem], "shared_mem");
  if (given[cluster]) shape.cluster = read_shape(given[cluster], "cluster");
  if (given[cooperative]) shape.cooperative = static_cast<bool>(nb::bool_(given[cooperative]));
  if (given[overlap]) shape.overlap = static_cast<bool>(nb::bool_(given[overlap]));
  return given[stream] ? std::optional(read_stream(given[stream])) : std::nullopt;
}

}  // namespace

Dim3 read_shape(nb::handle object, const char* keyword) {
  if (PyLong_CheckExact(object.ptr()) ||
      (!PyTuple_Check(object.ptr()) && !PyList_Check(object.ptr()))) {
    return read_extent(object, keyword);
  }
  const std::size_t size = nb::len(object);
  if (size < 1 || size > 3) {
    throw ArgumentError(concat(keyword, " has ", size, " extents.\nGive one, two or three."));
  }
  const auto extent = [&](std::size_t i) { return i < size ? read_extent(object[i], keyword) : 1; };
  return {extent(0), extent(1), extent(2)};
}

Launch read_launch(const nb::dict& keywords) {
  Launch shape;
  const nb::tuple names(keywords.keys());
  const nb::tuple values(keywords.values());
  read_keywords(items_of(values).data(), names.ptr(), shape);
  return shape;
}

void launch(detail::LoadedKernel& kernel, std::span<PyObject* const> arguments,
            PyObject* keywords) {
  Launch shape;
  const auto stream = read_keywords(arguments.data() + arguments.size(), keywords, shape);
  ArgumentReader reader(kernel.info().signature, arguments, stream);
  shape.stream = reader.stream();
  if (!reader.has_lent_memory() && kernel.launch(shape, reader.arguments(), reader.device(), false))
      [[likely]]
    return;
  const GilReleased unlocked;
  kernel.launch(shape, reader.arguments(), reader.device(), true);
  if (reader.has_lent_memory()) wait_for_stream(reader.device().value_or(0), shape.stream);
}

}  // namespace cubinet::python
