#include "common/process.h"

#include <fmt/format.h>
#include <gdal.h>
#include <ogr_srs_api.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <new>
#include <thread>

#include "switchback/switchback.h"

namespace switchback::app {
namespace {

enum ExitStatus : std::uint8_t { done = 0, no_route = 1, bad_input = 2, failed = 3 };

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::atomic<bool> bar_is_shown = false;

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// In place of any progress bar.
void print_message(std::string_view text) {
  if (bar_is_shown.exchange(false)) write_error_stream("\r\x1b[K");
  write_error_stream(text);
}

void print_result(std::string_view text) {
  print_message("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw ResourceError(fmt::format("standard output could not be written ({}); use -o FILE",
                                    std::generic_category().message(errno)));
  }
}

/// Shows nothing in a pipe, or during the first second.
std::function<void(double)> progress_bar() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [next = std::make_shared<Clock::time_point>(Clock::now() + 1s)](double done) {
    constexpr int width = 40;
    if (Clock::now() < *next) return;
    *next = Clock::now() + 100ms;
    const int filled = static_cast<int>(done * width);
    write_error_stream(
        fmt::format("\r[{:#<{}}{:<{}}] {:3.0f}%", "", filled, "", width - filled, done * 100));
    bar_is_shown = true;
  };
}

/// Asks the work to stop at the first signal. If it is stuck in a long call into a library, cleans
/// up and exits without it.
void watch_signals(std::string_view name, const std::stop_source& stop) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN)
      sigaddset(&signals, signal);  // For nohup.
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([name, signals, stop]() mutable {
    int signal = 0;
    sigwait(&signals, &signal);
    stop.request_stop();
    std::this_thread::sleep_for(600ms);
    OutputFile::discard_all();
    print_message(fmt::format("{}: interrupted\n", name));
    _exit(failed);
  }).detach();
}

}  // namespace

int run_program(std::string_view name, const Spelling& spelling,
                const std::function<Outcome(const Control&)>& body) {
  // A closed pipe or a file size limit then shows as a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const auto fail = [&](ExitStatus status, std::string_view message) {
    print_message(fmt::format("{}: {}\n", name, spelling(message)));
    return status;
  };
  try {
    const std::stop_source stop;
    watch_signals(name, stop);
    const Outcome outcome = body({stop.get_token(), progress_bar()});
    if (!outcome.failure.empty()) return fail(no_route, outcome.failure);
    return outcome.is_complete ? done : no_route;
  } catch (const InputError& error) {
    return fail(bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failed,
                "out of memory; search less ground, or set --memory lower so that terrain is "
                "dropped sooner");
  } catch (const std::exception& error) {
    return fail(failed, error.what());
  }
}

const Console& console() {
  static const Console streams{print_result, print_message};
  return streams;
}

Study open_study(const Arguments& arguments, const Command& command, const Spelling& spelling) {
  constexpr GIntBig gdal_cache = 16 << 20;  // The terrain keeps what it reads.
  const Options& options = arguments.options;
  for (const std::string& path : arguments.dem) {
    if (std::error_code error; parse_point("0," + path) && !std::filesystem::exists(path, error)) {
      throw OptionError(fmt::format(
          "{} is no file; write a point with no space after its comma, or in quotes", path));
    }
  }
  GDALSetCacheMax64(gdal_cache);
  OSRSetPROJEnableNetwork(FALSE);  // For what GDAL reprojects by itself, as in a warped VRT.
  if (options.has("memory")) set_memory_limit(available_memory());  // The study's own is the bound.
  const bool names_url = std::ranges::any_of(arguments.dem, is_url) ||
                         std::ranges::any_of(options.inputs(study_options()), is_url) ||
                         std::ranges::any_of(options.inputs(command.options), is_url);
  try {
    if (!options.is_on("allow_network") && !names_url) forbid_network();
  } catch (const ResourceError&) {  // NOLINT(*-empty-catch)
    // The study then checks each file itself, as it does beside a URL.
  }
  return Study({arguments.dem, options.among(study_options())}, spelling);
}

}  // namespace switchback::app
