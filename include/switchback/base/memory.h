#pragma once

#include <cstddef>
#include <memory>

namespace switchback {

/// Bytes of memory that the machine, or the container or resource limit within it, allows.
std::size_t available_memory();

/// Bounds the memory of the whole process. The default is most of available_memory(). At the
/// limit, terrain that can be read again is dropped; if that is not enough, the work in hand
/// throws ResourceError.
void set_memory_limit(std::size_t process_bytes);

class MemoryBudget;

/// A limit like the process's, for the work of one Resources. Both hold.
std::shared_ptr<MemoryBudget> make_memory_budget(std::size_t bytes);

/// Counts bytes against the memory limits for as long as it lives. The budget is that of the
/// Resources that are current when it takes its first byte.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  explicit MemoryCharge(std::size_t bytes) { add(bytes); }
  MemoryCharge(MemoryCharge&& other) noexcept;
  MemoryCharge& operator=(MemoryCharge&& other) noexcept;
  ~MemoryCharge();

  /// Throws ResourceError if the bytes do not fit.
  void add(std::size_t bytes);

 private:
  std::size_t bytes_ = 0;
  std::shared_ptr<MemoryBudget> budget_;
};

/// A large array of floats: aligned for vector loads, uninitialised, counted against the limit.
class FloatBuffer {
 public:
  FloatBuffer() = default;
  explicit FloatBuffer(std::size_t count);

  [[nodiscard]] float* data() { return floats_.get(); }
  [[nodiscard]] const float* data() const { return floats_.get(); }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(float* floats) const;
  };
  MemoryCharge charge_;
  std::unique_ptr<float, Release> floats_;
};

}  // namespace switchback
