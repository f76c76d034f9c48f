#pragma once

#include <string>

namespace switchback {

/// True for http://, https:// and ftp://, and for GDAL's remote paths such as /vsis3/.
bool is_url(const std::string& path);

/// From now on the whole process cannot open a network socket. A VRT, a WMS description or a
/// netCDF reference can name any server, through several libraries, so only the kernel can stop
/// them all. It cannot be undone. Throws ResourceError if the kernel refuses.
void forbid_network();
bool is_network_forbidden();

/// For a process that must read URLs but should not follow others: from now on, local files open
/// only in formats that cannot name another source.
void require_self_contained_files();
/// A null-terminated list of GDAL drivers for this path, or null for all.
const char* const* drivers_allowed_for(const std::string& path);

}  // namespace switchback
