// All that host code asks of its embedder, besides operators. Both sides read this file.
#pragma once

// A row has the name of a Python function, its owner in cubinet/_torch or `paddle`, its `Effect`,
// and its type. torch/request.h has those types, and checks each call against them.
// clang-format off
#define CUBINET_REQUESTS(each) \
  each(array_dtype, arrays, none, Any(Text)) \
  each(make_array, arrays, none, Any(Any, Any, Any, Number, Any)) \
  each(python_as_array, arrays, runs_python, Any(Text, Any)) \
  each(python_describe_buffer, arrays, runs_python, Any(Any, Number)) \
  each(python_ensure_array, arrays, runs_python, Any(Text, Any)) \
  each(python_resize_array, arrays, runs_python, void(Any, Any)) \
  each(define_autograd_function, autograd, none, Any(Text, Any, Any, Any, Any)) \
  each(needs_input_grad, autograd, none, Number(Any, Number)) \
  each(python_apply_function, autograd, runs_python, Any(Any, Number, Any)) \
  each(python_backward, autograd, runs_python, void(Any, Any, Any, Number, Any)) \
  each(python_grad, autograd, runs_python, Any(Any, Any, Any, Any, Number, Number)) \
  each(saved_tensors, autograd, none, Any(Any)) \
  each(tell_context, autograd, none, void(Any, Text, Any)) \
  each(from_blob, blobs, none, Tensor(Number, Any, Any, Any, More)) \
  each(define_class, classes, none, Number(Number, Text, Text, Any, More)) \
  each(define_enum, classes, none, Number(Number, Text, Text, Number)) \
  each(define_enumerator, classes, none, void(Number, Text, Number)) \
  each(define_property, classes, none, void(Number, Text, Text, More)) \
  each(export_enumerators, classes, none, void(Number)) \
  each(has_instance, classes, none, Number(Text, Number)) \
  each(type_of, classes, none, Any(Text)) \
  each(unwrap_instance, classes, none, Any(Text, Any)) \
  each(wrap_instance, classes, none, Any(Text, Number, Number, Number)) \
  each(autocast_dtype, dispatcher, none, Any(Any, Number)) \
  each(enter_torch, dispatcher, none, Any(Text, More)) \
  each(exclude_key, dispatcher, none, Any(Text)) \
  each(find_overload, dispatcher, none, Any(Text, Text)) \
  each(go_below_views, dispatcher, none, Any()) \
  each(is_ivalue, dispatcher, none, Number(Text, Any)) \
  each(record_range, dispatcher, none, Any(Text)) \
  each(run_iterator_config, dispatcher, moves_tensors, Any(Any, Any, Number, Number, Number)) \
  each(run_overload, dispatcher, moves_tensors, Any(Any, More)) \
  each(to_ivalue, dispatcher, none, Any(Any)) \
  each(advance_philox, generators, none, Any(Any, Number)) \
  each(ask_generator, generators, none, Any(Any, Text, More)) \
  each(default_generator, generators, none, Any(Any)) \
  each(philox_state, generators, none, Any(Any, Number)) \
  each(adapt, objects, none, Any(Text, Any, Number)) \
  each(builtin, objects, none, Any(Text)) \
  each(bytes_at, objects, none, Any(Number, Number)) \
  each(capsule, objects, none, Any(Number, Any)) \
  each(describe_error, objects, none, Any(Any, Number)) \
  each(empty_list, objects, none, Any(Number)) \
  each(empty_tuple, objects, none, Any(Number)) \
  each(is_kind, objects, none, Number(Text, Any)) \
  each(leave_context, objects, none, void(Any)) \
  each(python_apply, objects, runs_python, Any(Text, More)) \
  each(python_call, objects, runs_python, Any(Any, More)) \
  each(python_call_with, objects, runs_python, Any(Any, More)) \
  each(python_convert, objects, runs_python, Any(Text, Text, Any)) \
  each(python_import, objects, runs_python, Any(Text)) \
  each(python_join, objects, runs_python, void(Any)) \
  each(python_next, objects, runs_python, Any(Any)) \
  each(python_start_thread, objects, runs_python, Any(Any)) \
  each(thread_id, objects, none, Any(More)) \
  each(call, paddle, none, Any(Text, More)) \
  each(contiguous, paddle, none, Any(Any)) \
  each(copy_to, paddle, none, Any(Any, Any, Number)) \
  each(describe_operator, paddle, none, void(Text, Number, Text, Any)) \
  each(empty, paddle, none, Any(Any, Any, Any)) \
  each(name_dtype, paddle, none, Text(Number)) \
  each(rows, paddle, none, Any(Any, Number, Number)) \
  each(run_allocation, paddle, moves_tensors, void(Any, Any, Any)) \
  each(run_copy, paddle, moves_tensors, void(Any, Any, Number)) \
  each(run_resize, paddle, moves_tensors, void(Any, Any)) \
  each(class_namespace, registry, none, Number(Text)) \
  each(define_constructor, registry, none, void(Number, Text, Any, More)) \
  each(define_function, registry, none, void(Number, Text, Any, More)) \
  each(define_method, registry, none, void(Number, Text, Any, More)) \
  each(define_operator, registry, none, void(Text, Text, More)) \
  each(define_submodule, registry, none, Number(Number, Text, Text)) \
  each(implement_operator, registry, none, void(Text, Text, Text, Any)) \
  each(number_scope, registry, none, Number(Any)) \
  each(open_module, registry, none, Number()) \
  each(scope, registry, none, Any(Number)) \
  each(set_attribute, registry, none, void(Number, Text, Any)) \
  each(alert_not_deterministic, requests, none, void(Text)) \
  each(allows_tf32, requests, none, Number()) \
  each(ask_storage, requests, none, Any(Tensor, Text)) \
  each(attribute, requests, none, Any(Tensor, Text)) \
  each(blas_handle, requests, none, Number()) \
  each(default_dtype, requests, none, Any()) \
  each(device, requests, none, Any(Text)) \
  each(element_size, requests, none, Number(Number)) \
  each(exchange_grad_mode, requests, none, Number(Number)) \
  each(format_tensor, requests, none, Any(Any)) \
  each(has_storage, requests, none, Number(Tensor)) \
  each(identity, requests, none, Any(Any)) \
  each(index, requests, none, Tensor(Tensor, Any)) \
  each(index_put, requests, none, void(Tensor, Any, Any)) \
  each(is_alias_of, requests, none, Number(Tensor, Tensor)) \
  each(is_contiguous, requests, none, Number(Tensor, Any)) \
  each(is_dense, requests, none, Number(Tensor)) \
  each(is_deterministic, requests, none, Number()) \
  each(pooled_stream, requests, none, Number(Number, Number)) \
  each(refuse_axis, requests, none, void(Number, Number)) \
  each(refuse_conversion, requests, none, void(Number)) \
  each(refuse_data, requests, none, void(Number, Number, Text, Text)) \
  each(refuse_dispatch, requests, none, void(Text, Text)) \
  each(refuse_status, requests, none, void(Text)) \
  each(refuse_type, requests, none, void(Text)) \
  each(run_functional, requests, moves_tensors, Any(Text, Any, More)) \
  each(run_torch, requests, moves_tensors, Any(Text, More)) \
  each(set_stream, requests, none, void(Number, Number)) \
  each(storage, requests, none, Any(Tensor)) \
  each(stream, requests, none, Any(Number, Number)) \
  each(suggest_memory_format, requests, none, Number(Tensor)) \
  each(tensor_of, requests, none, Tensor(Any, Any, Any)) \
  each(warn, requests, none, void(Text))
// clang-format on

namespace cubinet_abi {

#define CUBINET_REQUEST_NAME(name, ...) name,
// NOLINTNEXTLINE(performance-enum-size): it is passed as a word
enum class Request : int { CUBINET_REQUESTS(CUBINET_REQUEST_NAME) };
#undef CUBINET_REQUEST_NAME

enum class Effect : unsigned char {
  none,
  moves_tensors,  ///< it may change any tensor's shape or memory
  runs_python,    ///< that too, and the user's Python must find torch as it usually is
};

}  // namespace cubinet_abi
