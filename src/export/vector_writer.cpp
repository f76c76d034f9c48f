#include "export/vector_writer.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "text/strings.h"

namespace switchback {

namespace {

/// XML has no way to write a control character.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

}  // namespace

std::unique_ptr<OGRGeometry> lines_from(const std::vector<Path>& paths, bool as_multi) {
  auto lines = std::make_unique<OGRMultiLineString>();
  for (const Path& path : paths) {
    auto line = std::make_unique<OGRLineString>();
    for (const Position& at : path) line->addPoint(at[0], at[1], at[2]);
    if (!as_multi) return line;
    lines->addGeometry(line.get());
  }
  return lines;
}

VectorWriter::VectorWriter(const OutputFile& file, const Georeference& dem, bool on_disk,
                           const std::vector<std::string>& creation_options)
    : file_(&file),
      dem_(&dem),
      driver_(format_of(file).driver),
      coordinates_(format_of(file).coordinates),
      recipe_(printable(file.recipe().text())),
      folder_(on_disk ? "" : fmt::format("/vsimem/switchback-{}", fmt::ptr(this))) {
  register_gdal_drivers();
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(driver_.c_str());
  if (driver == nullptr)
    throw InputError(fmt::format("{}: this build of GDAL has no {} driver", file.path(), driver_));
  CPLStringList options;
  for (const std::string& option : creation_options) options.AddString(option.c_str());
  if (driver_ == "GPX") options.SetNameValue("CREATOR", "Switchback");
  if (driver_ == "LIBKML" && !recipe_.empty()) options.SetNameValue("DESCRIPTION", recipe_.c_str());
  const std::string path =
      on_disk ? file.temporary_path() : fmt::format("{}/Switchback{}", folder_, file.extension());
  dataset_.reset(driver->Create(path.c_str(), 0, 0, 0, GDT_Unknown, options.List()));
  errors_.check_write(file.path(), dataset_ != nullptr);
  if (driver_ == "GPKG") dataset_->StartTransaction();
}

VectorWriter::~VectorWriter() {
  dataset_.reset();
  if (!folder_.empty()) VSIRmdirRecursive(folder_.c_str());
}

void VectorWriter::begin_layer(const std::string& name, OGRwkbGeometryType type,
                               const std::vector<Property>& like) {
  CPLStringList options;
  if (driver_ == "ESRI Shapefile") options.SetNameValue("ENCODING", "UTF-8");
  if ((driver_ == "GeoJSON" || driver_ == "GPKG") && !recipe_.empty())
    options.SetNameValue("DESCRIPTION", recipe_.c_str());
  if (driver_ == "GeoJSON") {
    options.SetNameValue("RFC7946", dem_->is_earth() ? "YES" : "NO");
    options.SetNameValue("COORDINATE_PRECISION",
                         std::to_string(dem_->user_decimals(written_precision)).c_str());
  }
  const Crs crs = coordinates_ == Coordinates::map                          ? dem_->crs()
                  : dem_->is_earth() && coordinates_ != Coordinates::survey ? wgs84()
                                                                            : nullptr;
  layer_ = dataset_->CreateLayer(name.c_str(), const_cast<OGRSpatialReference*>(crs.get()), type,
                                 options.List());
  errors_.check_write(file_->path(), layer_ != nullptr);
  if (driver_ == "LIBKML" && layer_->GetLayerDefn()->GetFieldIndex("tessellate") < 0) {
    OGRFieldDefn tessellate("tessellate", OFTInteger);
    errors_.check_write(file_->path(), layer_->CreateField(&tessellate) == OGRERR_NONE);
  }
  fields_.clear();
  for (const Property& property : like) {
    const OGRFeatureDefn& existing = *layer_->GetLayerDefn();
    if (existing.GetFieldIndex(property.name.c_str()) < 0) {
      constexpr std::array types{OFTReal, OFTInteger, OFTString};
      OGRFieldDefn field(property.name.c_str(), types.at(property.value.index()));
      errors_.check_write(file_->path(), layer_->CreateField(&field) == OGRERR_NONE);
    }
    // A Shapefile shortens long names.
    const int index = existing.GetFieldIndex(property.name.c_str());
    fields_.push_back(index >= 0 ? index : existing.GetFieldCount() - 1);
  }
}

void VectorWriter::add(const OGRGeometry* geometry, const std::vector<Property>& properties,
                       const std::string& style) {
  OGRFeature feature(layer_->GetLayerDefn());
  for (std::size_t i = 0; i < properties.size(); ++i) {
    if (const auto* text = std::get_if<std::string>(&properties[i].value)) {
      if (!text->empty()) feature.SetField(fields_[i], printable(*text).c_str());
    } else if (const auto* number = std::get_if<double>(&properties[i].value)) {
      if (!std::isnan(*number)) feature.SetField(fields_[i], *number);
    } else {
      feature.SetField(fields_[i], std::get<int>(properties[i].value));
    }
  }
  // Not every GDAL can write the description of a whole GPX file.
  if (driver_ == "GPX" && !recipe_.empty() && std::string_view(layer_->GetName()) == "tracks" &&
      !feature.IsFieldSet(feature.GetFieldIndex("cmt")))
    feature.SetField("cmt", recipe_.c_str());
  // With KML's default clamping, this lays a line on the ground.
  if (driver_ == "LIBKML") feature.SetField("tessellate", 1);
  if (!style.empty()) feature.SetStyleString(style.c_str());
  feature.SetGeometry(geometry);
  errors_.check_write(file_->path(), layer_->CreateFeature(&feature) == OGRERR_NONE);
}

void VectorWriter::finish() {
  if (driver_ == "GPKG")
    errors_.check_write(file_->path(), dataset_->CommitTransaction() == OGRERR_NONE);
  dataset_.reset();
  errors_.check_write(file_->path());
  if (folder_.empty()) return;
  const CPLStringList names(VSIReadDir(folder_.c_str()));
  errors_.check_write(file_->path(), !names.empty());
  for (int i = 0; i < names.size(); ++i) {
    vsi_l_offset size = 0;
    const GByte* bytes =
        VSIGetMemFileBuffer(fmt::format("{}/{}", folder_, names[i]).c_str(), &size, FALSE);
    const std::string extension = extension_of(names[i]);
    file_->write({reinterpret_cast<const char*>(bytes), size},
                 extension == file_->extension() ? "" : extension);
  }
}

}  // namespace switchback
