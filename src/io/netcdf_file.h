#pragma once

#include <filesystem>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace candlefit {

// The library is not thread-safe, so each open file holds this.
std::unique_lock<std::mutex> lock_netcdf();

// Writes netCDF-4.
class NetcdfFile {
 public:
  enum class Type : char { real, integer, boolean };

  class Variable {
   public:
    Variable(int group, int id, std::vector<std::size_t> shape)
        : group_(group), id_(id), shape_(std::move(shape)) {}

    // Writes everything under the given leading indices, in row-major order.
    void write(std::span<const double> values, std::vector<std::size_t> leading = {}) const;

   private:
    int group_, id_;
    std::vector<std::size_t> shape_;
  };

  class Group {
   public:
    explicit Group(int id) : id_(id) {}

    void set_attribute(const std::string& name, const std::string& text) const;
    // A dimension comes with its coordinate variable: 0, 1, 2, ... or the labels.
    void add_dimension(const std::string& name, std::size_t length) const;
    void add_dimension(const std::string& name, const std::vector<std::string>& labels) const;
    [[nodiscard]] Variable add_variable(const std::string& name,
                                        const std::vector<std::string>& dimensions,
                                        Type type = Type::real) const;

   private:
    int id_;
  };

  // Fails at once unless the disk takes `expected_bytes`.
  NetcdfFile(const std::filesystem::path& path, std::size_t expected_bytes);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  [[nodiscard]] Group add_group(const std::string& name) const;
  // Reports a failure to finish the file, which the destructor cannot.
  void close();

 private:
  std::unique_lock<std::mutex> lock_ = lock_netcdf();
  int id_ = -1;
};

// Faults are InputErrors.
class NetcdfReader {
 public:
  struct Array {
    std::vector<std::size_t> shape;
    std::vector<double> numbers;  // in row-major order
  };

  explicit NetcdfReader(const std::filesystem::path& path);
  NetcdfReader(const NetcdfReader&) = delete;
  NetcdfReader& operator=(const NetcdfReader&) = delete;
  ~NetcdfReader();

  [[nodiscard]] Array read(const std::string& group, const std::string& variable) const;

 private:
  void check(int status) const;

  std::unique_lock<std::mutex> lock_ = lock_netcdf();
  std::string name_;
  int id_ = -1;
};

}  // namespace candlefit
