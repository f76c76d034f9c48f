#include "switchback/gis/network.h"

#ifdef SWITCHBACK_SECCOMP
#include <seccomp.h>
#include <sys/socket.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <memory>

#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

std::atomic<bool> forbidden = false;

bool refuse_sockets() {
#ifdef SWITCHBACK_SECCOMP
  const std::unique_ptr<void, void (*)(scmp_filter_ctx)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                                seccomp_release);
  bool done = filter && seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1) == 0;
  // Without this, older kernels also turn off store speculation, which slows the search.
  if (done) seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_SSB, 1);
  for (const scmp_datum_t family : {AF_INET, AF_INET6}) {
    const scmp_arg_cmp is_family{0, SCMP_CMP_EQ, family, 0};
    done = done && seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 1,
                                          &is_family) == 0;
  }
  return done && seccomp_load(filter.get()) == 0;
#else
  return false;
#endif
}

}  // namespace

bool is_url(const std::string& path) {
  constexpr std::array schemes{"http://", "https://",  "ftp://",     "/vsicurl",
                               "/vsis3",  "/vsigs",    "/vsiaz",     "/vsiadls",
                               "/vsioss", "/vsiswift", "/vsiwebhdfs"};
  const std::string lower = lower_case(path);
  return std::ranges::any_of(schemes, [&](const char* scheme) {
    return lower.starts_with(scheme) || (lower.starts_with("/vsi") && lower.contains(scheme));
  });
}

void forbid_network() {
  if (!refuse_sockets()) {
    throw ResourceError("this system cannot shut a process off from the network (no seccomp)",
                        ErrorCode::unavailable);
  }
  forbidden = true;
}

bool is_network_forbidden() { return forbidden; }

}  // namespace switchback
