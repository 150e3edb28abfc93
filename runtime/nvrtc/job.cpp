#include "runtime/nvrtc/job.hpp"

#include <stdexcept>

namespace cubinet::detail {
namespace {

Fields unpack(std::string_view bytes) {
  if (auto fields = decode_fields(bytes)) return std::move(*fields);
  throw std::runtime_error("a damaged message between cubinet and its compile worker");
}

}  // namespace

std::string encode(const Job& job) {
  Fields fields{job.builtins,
                job.folder,
                std::to_string(job.capability),
                job.source,
                encode_fields(job.options),
                encode_fields(job.name_expressions),
                std::to_string(static_cast<int>(job.kind)),
                job.virtual_target,
                encode_fields(job.folders),
                std::to_string(static_cast<int>(job.host)),
                job.head,
                encode_fields(job.skipped_bodies)};
  for (const auto& [name, text] : job.headers) fields.insert(fields.end(), {name, text});
  return encode_fields(fields);
}

Job decode_job(std::string_view bytes) {
  Fields fields = unpack(bytes);
  Job job{fields.at(0),
          fields.at(1),
          std::stoi(fields.at(2)),
          fields.at(3),
          unpack(fields.at(4)),
          unpack(fields.at(5)),
          {},
          static_cast<Job::Kind>(std::stoi(fields.at(6))),
          fields.at(7),
          unpack(fields.at(8)),
          static_cast<Job::Host>(std::stoi(fields.at(9))),
          fields.at(10),
          unpack(fields.at(11))};
  for (std::size_t i = 12; i < fields.size(); i += 2)
    job.headers[fields[i]] = std::move(fields.at(i + 1));
  return job;
}

std::string encode(const JobResult& result) {
  return encode_fields({std::to_string(static_cast<int>(result.status)), result.log, result.cubin,
                        result.ptx, encode_fields(result.lowered_names), result.report});
}

JobResult decode_job_result(std::string_view bytes) {
  Fields fields = unpack(bytes);
  return {static_cast<JobResult::Status>(std::stoi(fields.at(0))),
          std::move(fields.at(1)),
          std::move(fields.at(2)),
          std::move(fields.at(3)),
          unpack(fields.at(4)),
          std::move(fields.at(5))};
}

}  // namespace cubinet::detail
