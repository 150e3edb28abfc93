// `torch::nn::functional` mirrors Python's, so its options are that one's keywords.
#pragma once

#include <cubinet/torch/ivalue.h>

namespace torch {
constexpr const char* kConstant = "constant";
constexpr const char* kReflect = "reflect";
constexpr const char* kReplicate = "replicate";
constexpr const char* kCircular = "circular";
constexpr const char* kNearest = "nearest";
constexpr const char* kNearestExact = "nearest-exact";
constexpr const char* kLinear = "linear";
constexpr const char* kBilinear = "bilinear";
constexpr const char* kBicubic = "bicubic";
constexpr const char* kTrilinear = "trilinear";
constexpr const char* kArea = "area";
constexpr const char* kZeros = "zeros";
constexpr const char* kBorder = "border";
constexpr const char* kReflection = "reflection";
constexpr const char* kSame = "same";
constexpr const char* kValid = "valid";
constexpr const char* kMean = "mean";
constexpr const char* kSum = "sum";
constexpr const char* kNone = "none";
}  // namespace torch

namespace torch::nn::functional {

struct __Options {
  template <class Type>
  void __set(const char* name, const Type& value) {
    __keywords[name] = __cubinet::ask<__cubinet::Held>(__cubinet::calls::identity(), value);
  }
  template <class... Tensors>
  Tensor __run(const char* name, const Tensors&... tensors) const {
    return __cubinet::ask<Tensor>(__cubinet::calls::run_functional(), name, __keywords, tensors...);
  }
  std::map<std::string, __cubinet::Held> __keywords;
};

#define __CUBINET_OPTION(name)                      \
  template <class Type>                             \
  Self& name(const Type& value) {                   \
    __set(#name, value);                            \
    return *this;                                   \
  }                                                 \
  template <class Number = int64_t>                 \
  Self& name(std::initializer_list<Number> items) { \
    return name(std::vector<Number>(items));        \
  }
// `first` is the keyword that its constructor takes, or else empty.
#define __CUBINET_FUNCTIONAL(Name, name, count, first, setters)                                    \
  struct Name##FuncOptions : __Options {                                                           \
    using Self = Name##FuncOptions;                                                                \
    Name##FuncOptions() {}                                                                         \
    template <class Type>                                                                          \
    Name##FuncOptions(const Type& value) {                                                         \
      static_assert(sizeof(first) > sizeof(Type*) / sizeof(Type*),                                 \
                    "these options take no argument");                                             \
      __set(first, value);                                                                         \
    }                                                                                              \
    template <int = 0>                                                                             \
    Name##FuncOptions(std::initializer_list<int64_t> items) : Self(std::vector<int64_t>(items)) {} \
    setters                                                                                        \
  };                                                                                               \
  __CUBINET_OF_TENSORS_##count(name, Name##FuncOptions)
#define __CUBINET_OF_TENSORS_1(name, Options)                                    \
  __CUBINET_LAZY Tensor name(const Tensor& input, const Options& options = {}) { \
    return options.__run(#name, input);                                          \
  }
#define __CUBINET_OF_TENSORS_2(name, Options)                          \
  __CUBINET_LAZY Tensor name(const Tensor& input, const Tensor& other, \
                             const Options& options = {}) {            \
    return options.__run(#name, input, other);                         \
  }

// clang-format off
__CUBINET_FUNCTIONAL(Pad, pad, 1, "pad",
    __CUBINET_OPTION(mode) __CUBINET_OPTION(value))
__CUBINET_FUNCTIONAL(Interpolate, interpolate, 1, "",
    __CUBINET_OPTION(size) __CUBINET_OPTION(scale_factor) __CUBINET_OPTION(mode)
    __CUBINET_OPTION(align_corners) __CUBINET_OPTION(recompute_scale_factor) __CUBINET_OPTION(antialias))
__CUBINET_FUNCTIONAL(Normalize, normalize, 1, "",
    __CUBINET_OPTION(p) __CUBINET_OPTION(dim) __CUBINET_OPTION(eps))
__CUBINET_FUNCTIONAL(Softmax, softmax, 1, "dim",
    __CUBINET_OPTION(dtype))
__CUBINET_FUNCTIONAL(LogSoftmax, log_softmax, 1, "dim",
    __CUBINET_OPTION(dtype))
__CUBINET_FUNCTIONAL(ReLU, relu, 1, "inplace",
    __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(LeakyReLU, leaky_relu, 1, "",
    __CUBINET_OPTION(negative_slope) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(GELU, gelu, 1, "",
    __CUBINET_OPTION(approximate))
__CUBINET_FUNCTIONAL(ELU, elu, 1, "",
    __CUBINET_OPTION(alpha) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(Softplus, softplus, 1, "",
    __CUBINET_OPTION(beta) __CUBINET_OPTION(threshold))
__CUBINET_FUNCTIONAL(GLU, glu, 1, "dim",
    __CUBINET_OPTION(dim))
__CUBINET_FUNCTIONAL(Dropout, dropout, 1, "",
    __CUBINET_OPTION(p) __CUBINET_OPTION(training) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(LayerNorm, layer_norm, 1, "normalized_shape",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(bias) __CUBINET_OPTION(eps))
__CUBINET_FUNCTIONAL(GroupNorm, group_norm, 1, "num_groups",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(bias) __CUBINET_OPTION(eps))
__CUBINET_FUNCTIONAL(GridSample, grid_sample, 2, "",
    __CUBINET_OPTION(mode) __CUBINET_OPTION(padding_mode) __CUBINET_OPTION(align_corners))
__CUBINET_FUNCTIONAL(Unfold, unfold, 1, "kernel_size",
    __CUBINET_OPTION(dilation) __CUBINET_OPTION(padding) __CUBINET_OPTION(stride))
__CUBINET_FUNCTIONAL(CosineSimilarity, cosine_similarity, 2, "",
    __CUBINET_OPTION(dim) __CUBINET_OPTION(eps))
__CUBINET_FUNCTIONAL(MSELoss, mse_loss, 2, "reduction",
    __CUBINET_OPTION(reduction))
__CUBINET_FUNCTIONAL(L1Loss, l1_loss, 2, "reduction",
    __CUBINET_OPTION(reduction))
__CUBINET_FUNCTIONAL(CrossEntropy, cross_entropy, 2, "",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(ignore_index) __CUBINET_OPTION(reduction)
    __CUBINET_OPTION(label_smoothing))
__CUBINET_FUNCTIONAL(Embedding, embedding, 2, "",
    __CUBINET_OPTION(padding_idx))
__CUBINET_FUNCTIONAL(Conv1d, conv1d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(dilation) __CUBINET_OPTION(groups))
__CUBINET_FUNCTIONAL(AvgPool1d, avg_pool1d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(ceil_mode)
    __CUBINET_OPTION(count_include_pad))
__CUBINET_FUNCTIONAL(MaxPool1d, max_pool1d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(dilation)
    __CUBINET_OPTION(ceil_mode))
__CUBINET_FUNCTIONAL(AdaptiveAvgPool1d, adaptive_avg_pool1d, 1, "output_size",
    )
__CUBINET_FUNCTIONAL(Conv2d, conv2d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(dilation) __CUBINET_OPTION(groups))
__CUBINET_FUNCTIONAL(AvgPool2d, avg_pool2d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(ceil_mode)
    __CUBINET_OPTION(count_include_pad))
__CUBINET_FUNCTIONAL(MaxPool2d, max_pool2d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(dilation)
    __CUBINET_OPTION(ceil_mode))
__CUBINET_FUNCTIONAL(AdaptiveAvgPool2d, adaptive_avg_pool2d, 1, "output_size",
    )
__CUBINET_FUNCTIONAL(Conv3d, conv3d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(dilation) __CUBINET_OPTION(groups))
__CUBINET_FUNCTIONAL(AvgPool3d, avg_pool3d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(ceil_mode)
    __CUBINET_OPTION(count_include_pad))
__CUBINET_FUNCTIONAL(MaxPool3d, max_pool3d, 1, "kernel_size",
    __CUBINET_OPTION(stride) __CUBINET_OPTION(padding) __CUBINET_OPTION(dilation)
    __CUBINET_OPTION(ceil_mode))
__CUBINET_FUNCTIONAL(AdaptiveAvgPool3d, adaptive_avg_pool3d, 1, "output_size",
    )
__CUBINET_FUNCTIONAL(ReLU6, relu6, 1, "inplace",
    __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(SELU, selu, 1, "inplace",
    __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(CELU, celu, 1, "",
    __CUBINET_OPTION(alpha) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(Hardtanh, hardtanh, 1, "",
    __CUBINET_OPTION(min_val) __CUBINET_OPTION(max_val) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(Softmin, softmin, 1, "dim",
    __CUBINET_OPTION(dtype))
__CUBINET_FUNCTIONAL(GumbelSoftmax, gumbel_softmax, 1, "",
    __CUBINET_OPTION(tau) __CUBINET_OPTION(hard) __CUBINET_OPTION(dim))
__CUBINET_FUNCTIONAL(Dropout2d, dropout2d, 1, "",
    __CUBINET_OPTION(p) __CUBINET_OPTION(training) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(Dropout3d, dropout3d, 1, "",
    __CUBINET_OPTION(p) __CUBINET_OPTION(training) __CUBINET_OPTION(inplace))
__CUBINET_FUNCTIONAL(PixelShuffle, pixel_shuffle, 1, "upscale_factor",
    )
__CUBINET_FUNCTIONAL(PixelUnshuffle, pixel_unshuffle, 1, "downscale_factor",
    )
__CUBINET_FUNCTIONAL(PairwiseDistance, pairwise_distance, 2, "",
    __CUBINET_OPTION(p) __CUBINET_OPTION(eps) __CUBINET_OPTION(keepdim))
__CUBINET_FUNCTIONAL(InstanceNorm, instance_norm, 1, "",
    __CUBINET_OPTION(running_mean) __CUBINET_OPTION(running_var) __CUBINET_OPTION(weight)
    __CUBINET_OPTION(bias) __CUBINET_OPTION(use_input_stats) __CUBINET_OPTION(momentum)
    __CUBINET_OPTION(eps))
__CUBINET_FUNCTIONAL(NLLLoss, nll_loss, 2, "",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(ignore_index) __CUBINET_OPTION(reduction))
__CUBINET_FUNCTIONAL(SmoothL1Loss, smooth_l1_loss, 2, "reduction",
    __CUBINET_OPTION(reduction) __CUBINET_OPTION(beta))
__CUBINET_FUNCTIONAL(HuberLoss, huber_loss, 2, "reduction",
    __CUBINET_OPTION(reduction) __CUBINET_OPTION(delta))
__CUBINET_FUNCTIONAL(BinaryCrossEntropy, binary_cross_entropy, 2, "",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(reduction))
__CUBINET_FUNCTIONAL(BinaryCrossEntropyWithLogits, binary_cross_entropy_with_logits, 2, "",
    __CUBINET_OPTION(weight) __CUBINET_OPTION(reduction) __CUBINET_OPTION(pos_weight))
__CUBINET_FUNCTIONAL(ConvTranspose1d, conv_transpose1d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(output_padding) __CUBINET_OPTION(groups) __CUBINET_OPTION(dilation))
__CUBINET_FUNCTIONAL(AdaptiveMaxPool1d, adaptive_max_pool1d, 1, "output_size",
    )
__CUBINET_FUNCTIONAL(ConvTranspose2d, conv_transpose2d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(output_padding) __CUBINET_OPTION(groups) __CUBINET_OPTION(dilation))
__CUBINET_FUNCTIONAL(AdaptiveMaxPool2d, adaptive_max_pool2d, 1, "output_size",
    )
__CUBINET_FUNCTIONAL(ConvTranspose3d, conv_transpose3d, 2, "",
    __CUBINET_OPTION(bias) __CUBINET_OPTION(stride) __CUBINET_OPTION(padding)
    __CUBINET_OPTION(output_padding) __CUBINET_OPTION(groups) __CUBINET_OPTION(dilation))
__CUBINET_FUNCTIONAL(AdaptiveMaxPool3d, adaptive_max_pool3d, 1, "output_size",
    )
// clang-format on

__CUBINET_LAZY Tensor linear(const Tensor& input, const Tensor& weight, const Tensor& bias = {}) {
  return __Options().__run("linear", input, weight, bias);
}
__CUBINET_LAZY Tensor one_hot(const Tensor& input, int64_t classes = -1) {
  return __Options().__run("one_hot", input, classes);
}
__CUBINET_LAZY Tensor silu(const Tensor& input) { return __Options().__run("silu", input); }
__CUBINET_LAZY Tensor mish(const Tensor& input) { return __Options().__run("mish", input); }
__CUBINET_LAZY Tensor logsigmoid(const Tensor& input) {
  return __Options().__run("logsigmoid", input);
}

__CUBINET_LAZY Tensor softsign(const Tensor& input) { return __Options().__run("softsign", input); }
__CUBINET_LAZY Tensor tanhshrink(const Tensor& input) {
  return __Options().__run("tanhshrink", input);
}
__CUBINET_LAZY Tensor prelu(const Tensor& input, const Tensor& weight) {
  return __Options().__run("prelu", input, weight);
}
__CUBINET_LAZY Tensor affine_grid(const Tensor& theta, IntArrayRef sizes, bool aligns = false) {
  return __Options().__run("affine_grid", theta, sizes, aligns);
}

}  // namespace torch::nn::functional
