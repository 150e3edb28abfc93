// The operators that reach torch by name. Covering another is adding its name to a list.
// compiler/operator_list.cpp blanks the names that a source does not use.
#pragma once

// clang-format off

// A method, a function, an in-place method `name_` and a function `name_out`; all give a tensor.
#define __CUBINET_ELEMENTWISE(each) \
  each(abs) each(acos) each(add) each(addcdiv) each(addcmul) each(addmm) each(asin) each(atan) \
  each(atan2) each(baddbmm) each(bitwise_and) each(bitwise_not) each(bitwise_or) each(bitwise_xor) \
  each(ceil) each(clamp) each(clamp_max) each(clamp_min) each(cos) each(cumprod) each(cumsum) \
  each(div) each(eq) each(erf) each(exp) each(exp2) each(floor) each(floor_divide) each(fmod) \
  each(ge) each(gt) each(index_add) each(index_copy) each(index_fill) each(le) each(lerp) each(log) \
  each(log1p) each(log2) each(logical_and) each(logical_not) each(logical_or) each(lt) \
  each(masked_fill) each(mul) each(nan_to_num) each(ne) each(neg) each(pow) each(reciprocal) \
  each(relu) each(remainder) each(round) each(rsqrt) each(scatter) each(scatter_add) each(sigmoid) \
  each(sign) each(sin) each(sqrt) each(square) each(squeeze) each(sub) each(t) each(tan) each(tanh) \
  each(transpose) each(tril) each(triu) each(trunc) each(unsqueeze)

// A method and a function, with the result's type.
#define __CUBINET_METHODS(each) \
  each(Tensor, all) each(Tensor, amax) each(Tensor, amin) each(Tensor, any) each(Tensor, argmax) \
  each(Tensor, argmin) each(Tensor, argsort) each(Tensor, as_strided) each(Tensor, bincount) \
  each(Tensor, bmm) each(Tensor, clone) each(Tensor, cross) each(Tensor, detach) each(Tensor, diag) \
  each(Tensor, diagonal) each(Tensor, dot) each(Tensor, expand) each(Tensor, expand_as) \
  each(Tensor, flatten) each(Tensor, flip) each(Tensor, gather) each(Tensor, index_select) \
  each(Tensor, inverse) each(Tensor, isfinite) each(Tensor, isinf) each(Tensor, isnan) \
  each(Tensor, log_softmax) each(Tensor, logsumexp) each(Tensor, masked_select) each(Tensor, matmul) \
  each(Tensor, maximum) each(Tensor, mean) each(Tensor, minimum) each(Tensor, mm) each(Tensor, movedim) \
  each(Tensor, mv) each(Tensor, narrow) each(Tensor, new_empty) each(Tensor, new_full) \
  each(Tensor, new_ones) each(Tensor, new_zeros) each(Tensor, nonzero) each(Tensor, norm) \
  each(Tensor, outer) each(Tensor, permute) each(Tensor, pin_memory) each(Tensor, prod) \
  each(Tensor, repeat) each(Tensor, repeat_interleave) each(Tensor, reshape) each(Tensor, reshape_as) \
  each(Tensor, roll) each(Tensor, select) each(Tensor, slice) each(Tensor, softmax) each(Tensor, sum) \
  each(Tensor, type_as) each(Tensor, unfold) each(Tensor, var) each(Tensor, view) each(Tensor, view_as) \
  each(Tensor, where) \
  each(bool, allclose) each(bool, equal) each(bool, is_pinned) each(bool, is_same_size) \
  each(__Pair, kthvalue) each(__Pair, sort) each(__Pair, topk) \
  each(__List, chunk) each(__List, split) each(__List, split_with_sizes) each(__List, unbind)

// Methods that change their tensor, and have no other form here.
#define __CUBINET_IN_PLACE(each) \
  each(as_strided_) each(bernoulli_) each(copy_) each(fill_) each(normal_) each(random_) each(resize_) \
  each(resize_as_) each(set_) each(uniform_) each(zero_)

// Functions of a tensor.
#define __CUBINET_FUNCTIONS(each) \
  each(Tensor, constant_pad_nd) each(Tensor, conv1d) each(Tensor, conv2d) each(Tensor, elu) \
  each(Tensor, empty_like) each(Tensor, full_like) each(Tensor, gelu) each(Tensor, layer_norm) \
  each(Tensor, leaky_relu) each(Tensor, linear) each(Tensor, ones_like) each(Tensor, rand_like) \
  each(Tensor, randn_like) each(Tensor, rsub) each(Tensor, searchsorted) each(Tensor, silu) \
  each(Tensor, softplus) each(Tensor, view_as_complex) each(Tensor, view_as_real) \
  each(Tensor, zeros_like) each(Tensor, bmm_out) each(Tensor, cat_out) each(Tensor, index_select_out) \
  each(Tensor, matmul_out) each(Tensor, mm_out) each(Tensor, sum_out) \
  each(__Pair, _unique) each(__Triple, _unique2) each(__Triple, unique_consecutive) each(__Triple, unique_dim)

// Functions of anything else.
#define __CUBINET_FACTORIES(each) \
  each(arange) each(cat) each(einsum) each(empty) each(empty_strided) each(eye) each(full) \
  each(linspace) each(ones) each(rand) each(randint) each(randn) each(randperm) each(scalar_tensor) \
  each(stack) each(zeros)

// clang-format on
