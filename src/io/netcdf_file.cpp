#include "io/netcdf_file.h"

#include <fcntl.h>
#include <hdf5.h>
#include <netcdf.h>
#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "base/input_error.h"

namespace candlefit {
namespace {

void check_netcdf(int status) {
  if (status != NC_NOERR) {
    throw std::runtime_error(std::string("cannot write the netCDF file: ") + nc_strerror(status));
  }
}

// HDF5 cannot close a file that it failed to write, and then crashes as the process ends.
void prove_room(const std::filesystem::path& path, std::size_t bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return;  // netCDF will say why
  const int error = posix_fallocate(file, 0, static_cast<off_t>(bytes));
  close(file);
  std::filesystem::remove(path);
  if (error == ENOSPC || error == EDQUOT || error == EFBIG)
    throw std::system_error(error, std::generic_category(), "cannot write the netCDF file");
}

}  // namespace

std::unique_lock<std::mutex> lock_netcdf() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  // netCDF stops HDF5 from printing harmless errors, but only on the first thread that calls it.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

void NetcdfFile::Variable::write(std::span<const double> values,
                                 std::vector<std::size_t> leading) const {
  std::vector<std::size_t> counts = shape_;
  std::fill_n(counts.begin(), leading.size(), 1);
  leading.resize(shape_.size());
  check_netcdf(nc_put_vara_double(group_, id_, leading.data(), counts.data(), values.data()));
}

void NetcdfFile::Group::set_attribute(const std::string& name, const std::string& text) const {
  check_netcdf(nc_put_att_text(id_, NC_GLOBAL, name.c_str(), text.size(), text.data()));
}

void NetcdfFile::Group::add_dimension(const std::string& name, std::size_t length) const {
  int dimension = 0;
  check_netcdf(nc_def_dim(id_, name.c_str(), length, &dimension));
  std::vector<double> indices(length);
  std::iota(indices.begin(), indices.end(), 0);
  add_variable(name, {name}, Type::integer).write(indices);
}

void NetcdfFile::Group::add_dimension(const std::string& name,
                                      const std::vector<std::string>& labels) const {
  int dimension = 0;
  int variable = 0;
  check_netcdf(nc_def_dim(id_, name.c_str(), labels.size(), &dimension));
  check_netcdf(nc_def_var(id_, name.c_str(), NC_STRING, 1, &dimension, &variable));
  std::vector<const char*> pointers(labels.size());
  std::transform(labels.begin(), labels.end(), pointers.begin(),
                 [](const std::string& label) { return label.c_str(); });
  check_netcdf(nc_put_var_string(id_, variable, pointers.data()));
}

NetcdfFile::Variable NetcdfFile::Group::add_variable(const std::string& name,
                                                     const std::vector<std::string>& dimensions,
                                                     Type type) const {
  std::vector<int> ids(dimensions.size());
  std::vector<std::size_t> shape(dimensions.size());
  for (std::size_t k = 0; k < dimensions.size(); ++k) {
    check_netcdf(nc_inq_dimid(id_, dimensions[k].c_str(), &ids[k]));
    check_netcdf(nc_inq_dimlen(id_, ids[k], &shape[k]));
  }
  const nc_type whole = type == Type::boolean ? NC_BYTE : NC_INT64;
  int variable = 0;
  check_netcdf(nc_def_var(id_, name.c_str(), type == Type::real ? NC_DOUBLE : whole,
                          static_cast<int>(ids.size()), ids.data(), &variable));
  if (type == Type::boolean) {
    check_netcdf(nc_put_att_text(id_, variable, "dtype", 4, "bool"));  // xarray's convention
  }
  return {id_, variable, std::move(shape)};
}

NetcdfFile::NetcdfFile(const std::filesystem::path& path, std::size_t expected_bytes) {
  prove_room(path, expected_bytes);
  check_netcdf(nc_create(std::filesystem::absolute(path).c_str(), NC_NETCDF4, &id_));
  check_netcdf(nc_set_fill(id_, NC_NOFILL, nullptr));
}

NetcdfFile::~NetcdfFile() {
  if (id_ >= 0) nc_close(id_);
}

NetcdfFile::Group NetcdfFile::add_group(const std::string& name) const {
  int group = 0;
  check_netcdf(nc_def_grp(id_, name.c_str(), &group));
  return Group(group);
}

void NetcdfFile::close() { check_netcdf(nc_close(std::exchange(id_, -1))); }

NetcdfReader::NetcdfReader(const std::filesystem::path& path) : name_(path.string()) {
  check(nc_open(std::filesystem::absolute(path).c_str(), NC_NOWRITE, &id_));
}

NetcdfReader::~NetcdfReader() { nc_close(id_); }

void NetcdfReader::check(int status) const {
  if (status != NC_NOERR) throw InputError("cannot read {}: {}", name_, nc_strerror(status));
}

NetcdfReader::Array NetcdfReader::read(const std::string& group,
                                       const std::string& variable) const {
  int group_id = 0;
  int variable_id = 0;
  int rank = 0;
  check(nc_inq_grp_ncid(id_, group.c_str(), &group_id));
  check(nc_inq_varid(group_id, variable.c_str(), &variable_id));
  check(nc_inq_varndims(group_id, variable_id, &rank));
  std::vector<int> dimensions(rank);
  check(nc_inq_vardimid(group_id, variable_id, dimensions.data()));
  Array array;
  std::size_t size = 1;
  for (const int dimension : dimensions) {
    check(nc_inq_dimlen(group_id, dimension, &array.shape.emplace_back()));
    size *= array.shape.back();
  }
  array.numbers.resize(size);
  check(nc_get_var_double(group_id, variable_id, array.numbers.data()));
  return array;
}

}  // namespace candlefit
