// Stands for a header of which the kernels need nothing. See extension/kernel_source.cpp.
