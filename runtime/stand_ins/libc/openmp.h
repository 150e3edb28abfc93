// omp.h, for a team of one thread.
#pragma once

#include <cubinet/libc/functions.h>

inline int omp_get_thread_num() { return 0; }
inline int omp_get_num_threads() { return 1; }
inline int omp_get_max_threads() { return 1; }
inline int omp_get_num_procs() { return 1; }
inline int omp_in_parallel() { return 0; }
inline void omp_set_num_threads(int) {}
inline void omp_set_dynamic(int) {}
inline double omp_get_wtime() { return cubinet_now(0) * 1e-9; }
