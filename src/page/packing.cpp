#include "page/packing.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

template <class Byte>
using GdalBytes = std::unique_ptr<Byte, void (*)(void*)>;

}  // namespace

std::string to_base64(std::string_view bytes) {
  const GdalBytes<char> text(
      CPLBase64Encode(static_cast<int>(bytes.size()), reinterpret_cast<const GByte*>(bytes.data())),
      VSIFree);
  return text.get();
}

std::string deflated(std::string_view bytes) {
  std::size_t size = 0;
  const GdalBytes<void> packed(CPLZLibDeflate(bytes.data(), bytes.size(), -1, nullptr, 0, &size),
                               VSIFree);
  if (!packed) throw std::bad_alloc();
  return to_base64({static_cast<const char*>(packed.get()), size});
}

std::string to_jpeg(const Picture& picture, std::size_t most_bytes) {
  register_gdal_drivers();
  const GdalErrors errors;
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const Dataset colors(drivers.GetDriverByName("MEM")->Create("", picture.width, picture.height, 3,
                                                              GDT_Byte, nullptr));
  const bool is_copied =
      colors && colors->RasterIO(GF_Write, 0, 0, picture.width, picture.height,
                                 const_cast<Color*>(picture.pixels.data()), picture.width,
                                 picture.height, GDT_Byte, 3, nullptr, sizeof(Color),
                                 GSpacing{sizeof(Color)} * picture.width, 1, nullptr) == CE_None;
  GDALDriver* driver = drivers.GetDriverByName("JPEG");
  const std::string path = fmt::format("/vsimem/switchback-{}.jpg", fmt::ptr(&picture));
  std::string text;
  for (const char* quality : {"QUALITY=86", "QUALITY=60", "QUALITY=25", "QUALITY=10"}) {
    CPLStringList options;
    options.AddString(quality);
    errors.check_write("the page's picture",
                       is_copied && driver != nullptr &&
                           Dataset(driver->CreateCopy(path.c_str(), colors.get(), FALSE,
                                                      options.List(), nullptr, nullptr)));
    vsi_l_offset size = 0;
    const GdalBytes<GByte> bytes(VSIGetMemFileBuffer(path.c_str(), &size, TRUE), VSIFree);
    text = to_base64({reinterpret_cast<const char*>(bytes.get()), size});
    if (text.size() <= most_bytes) break;
  }
  return text;
}

}  // namespace switchback
