#include "common/process.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <new>
#include <thread>

namespace switchback::app {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::atomic<bool> bar_is_shown = false;

void write_error_stream(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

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
    struct sigaction inherited {};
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

int run_program(std::string_view name, const std::function<int(const Control&)>& body) {
  // A closed pipe or a file size limit then shows as a failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const auto fail = [name](ExitStatus status, std::string_view message) {
    print_message(fmt::format("{}: {}\n", name, message));
    return status;
  };
  try {
    const std::stop_source stop;
    watch_signals(name, stop);
    return body({stop.get_token(), progress_bar()});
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

void print_result(std::string_view text) {
  print_message("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw ResourceError(fmt::format("standard output could not be written ({}); use -o FILE",
                                    std::generic_category().message(errno)));
  }
}

void print_message(std::string_view text) {
  if (bar_is_shown.exchange(false)) write_error_stream("\r\x1b[K");
  write_error_stream(text);
}

void commit(std::vector<OutputFile>& files, const Control& control) {
  control.check();
  for (OutputFile& file : files) {
    file.commit();
    print_message(fmt::format("Wrote {}\n", file.path()));
  }
}

void print_notes(const std::vector<std::string>& notes) {
  constexpr std::size_t most_shown = 20;
  for (std::size_t i = 0; i < std::min(notes.size(), most_shown); ++i)
    print_message(fmt::format("Note: {}.\n", notes[i]));
  if (notes.size() > most_shown)
    print_message(fmt::format("And {} more notes.\n", notes.size() - most_shown));
}

}  // namespace switchback::app
