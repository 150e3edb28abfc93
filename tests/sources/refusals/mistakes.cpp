// g++ refuses each marked line too, with torch's own headers.
#include <torch/extension.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

struct Point {};
int twice(int n);

void tensor_member(at::Tensor x) { x.sizez(); }                     // here
void pythons_spelling(at::Tensor x) { x.shape; }                    // here
void another_class_member(at::Tensor x) { x.push_back(1); }         // here
void function() { at::zeroes({1}); }                                // here
void too_few(at::Tensor x) { at::matmul(x); }                       // here
void dtype() { (void)torch::float32; }                              // here
void pasted_name() { (void)torch::kFloat33; }                       // here
void nested_namespace() { torch::mn::Linear(2, 3); }                // here
void past_a_real_namespace() { at::native::no_such_helper(1); }     // here
void macro() { TORCH_CHEK(true, "x"); }                             // here
void cuda() { cudaMallok(nullptr, 1); }                             // here
void pybind() { py::lisst(); }                                      // here
void python() { PyErr_CheckSignalz(); }                             // here
void standard() { std::sortt(0, 1); }                               // here
void standard_member(std::vector<int> v) { v.length(); }            // here
void standard_arguments(std::vector<int> v) { v.push_back(1, 2); }  // here
void standard_types(std::vector<int> v) { v.push_back("one"); }     // here
void standard_requirement(Point* p) { std::sort(p, p + 2); }        // here
void standard_operator(Point p) { std::cout << p; }                 // here
void no_namespace() { zeros_like(1); }                              // here
void named_like_a_function() { twice(index2 + y); }                 // here
void method_arguments(at::Tensor x) { x.size(); }                   // here
void method_with_more(at::Tensor x) { x.numel(1, 2); }              // here
void tensor_operator(at::Tensor x) { x + Point(); }                 // here
void constructor() { at::Device(1.5, 2, 3); }                       // here
at::Tensor conversion() { return 1; }                               // here
void built_in() { __builtin_popcont(1); }                           // here
void own_member(Point p) { p.size(); }                              // here
void own_arguments() { twice(1, 2); }                               // here
void syntax() { int a = 1 int b = 2; }                              // here
void not_included() { at::cuda::CUDAGraph graph; }                  // here
