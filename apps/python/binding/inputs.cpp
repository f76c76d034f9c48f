#include "binding.h"

namespace switchback::python {
namespace {

/// Keeps Python's buffers for as long as the file refers to them.
struct Mounted {
  std::vector<py::buffer_info> buffers;
  std::unique_ptr<MemoryFile> file;
};

Mounted mount_raster(const std::string& name, const py::buffer& cells, const std::string& type,
                     const std::optional<py::buffer>& known, std::optional<double> nodata,
                     const std::optional<GeoTransform>& transform, const std::string& crs,
                     const std::string& unit, double scale, double offset) {
  Mounted mounted;
  mounted.buffers.reserve(2);
  const py::buffer_info& array = mounted.buffers.emplace_back(cells.request());
  if (array.ndim != 2 || std::ranges::max(array.shape) > Elevation::max_side || array.size == 0)
    throw InputError(name + ": an array needs rows and columns, from 1 to 100,000,000 of each");
  RasterView view{array.ptr,
                  type,
                  {static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])},
                  array.strides[1],
                  array.strides[0],
                  nullptr,
                  nodata,
                  transform,
                  crs,
                  unit,
                  scale,
                  offset};
  if (known)
    view.known =
        static_cast<const std::uint8_t*>(mounted.buffers.emplace_back(known->request()).ptr);
  mounted.file = std::make_unique<MemoryFile>(name, view);
  return mounted;
}

}  // namespace

void bind_inputs(py::module_& module) {
  py::class_<Mounted>(module, "Mounted").def_property_readonly("path", [](const Mounted& mounted) {
    return mounted.file->path();
  });
  module.def("mount_bytes", [](const std::string& name, std::string_view bytes) {
    return Mounted{{}, std::make_unique<MemoryFile>(name, bytes)};
  });
  module.def("mount_raster", &mount_raster);
  module.def("metres", &parse_distance);
  module.attr("memory_folder") = MemoryFile::folder;
}

}  // namespace switchback::python
