// c10's `LOG` and `CHECK`.
#pragma once

/// The least severity that is shown.
inline int FLAGS_caffe2_log_level = 1;

namespace c10 {

__CUBINET_CONSTANT int GLOG_INFO = 0, GLOG_WARNING = 1, GLOG_ERROR = 2, GLOG_FATAL = 3;

inline void ShowLogInfoToStderr() { FLAGS_caffe2_log_level = GLOG_INFO; }

/// Its `&` binds more loosely than `<<`, so it gets the whole message.
struct __Logged {
  __noinline__ void operator&(const std::ostream& message) const {
    const std::string text = static_cast<const std::ostringstream&>(message).str();
    if (severity >= GLOG_FATAL) cubinet_raise("RuntimeError", text.c_str());
    const char* name = strrchr(file, '/');
    if (severity >= FLAGS_caffe2_log_level)
      fprintf(stderr, "[%c %s:%d] %s\n", "VIWE"[std::max(severity + 1, 0)], name ? name + 1 : file,
              line, text.c_str());
  }
  const char* file;
  int line, severity;
};
inline std::ostream& __stream_of(std::ostream&& stream) { return stream; }

}  // namespace c10

#define __CUBINET_LOG(severity, condition) \
  !(condition)                             \
      ? void()                             \
      : ::c10::__Logged{__FILE__, __LINE__, severity} & ::c10::__stream_of(::std::ostringstream())
#ifndef LOG
#define LOG(severity) __CUBINET_LOG(::c10::GLOG_##severity, true)
#endif
#define LOG_IF(severity, condition) __CUBINET_LOG(::c10::GLOG_##severity, condition)
#define VLOG(level) __CUBINET_LOG(-(level), true)
#define VLOG_IF(level, condition) __CUBINET_LOG(-(level), condition)
#ifndef CHECK
#define CHECK(condition) LOG_IF(FATAL, !(condition)) << "Check failed: " #condition " "
#endif
#ifdef NDEBUG
#define DLOG(severity) LOG_IF(severity, false)
#define DCHECK(condition) LOG_IF(FATAL, false && (condition))
#else
#define DLOG LOG
#define DCHECK CHECK
#endif
