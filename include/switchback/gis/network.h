#pragma once

#include <string>

namespace switchback {

/// True for http://, https:// and ftp://, and for GDAL's remote paths such as /vsis3/.
bool is_url(const std::string& path);

/// From now on the whole process cannot open a network socket. A VRT, a WMS description or a
/// netCDF reference can name any server, through several libraries, so only the kernel can stop
/// them all. It cannot be undone. Throws ResourceError on a system without seccomp, where
/// Resources::follows_remote_sources still holds.
void forbid_network();
bool is_network_forbidden();

}  // namespace switchback
