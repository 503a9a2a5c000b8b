#include "engine/core/errors.h"

#include <algorithm>
#include <array>
#include <utility>

namespace warptally {
namespace {

thread_local std::stop_token stopOfThread;

} // namespace

StopScope::StopScope(std::stop_token stop) : m_outer(std::exchange(stopOfThread, std::move(stop))) {}

StopScope::~StopScope() {
    stopOfThread = std::move(m_outer);
}

std::stop_token StopScope::current() {
    return stopOfThread;
}

std::string_view nameOf(Option option) {
    constexpr std::array names{"",          "bins",         "bin-width",
                               "exact",     "edges",        "range",
                               "log-bins",  "raw",          "type",
                               "endian",    "offset",       "length",
                               "channels",  "channel-axis", "width",
                               "stride",    "roi",          "luma",
                               "page",      "entry",        "column",
                               "decimal",   "header",       "lines",
                               "ignore",    "mask",         "values",
                               "channel",   "sample",       "method",
                               "set",       "emulate",      "distribution",
                               "generator", "samples",      "alphabet",
                               "top",       "threshold",    "x",
                               "y",         "preset"};
    static_assert(names.size() == static_cast<std::size_t>(Option::Preset) + 1);
    return names.at(static_cast<std::size_t>(option));
}

std::vector<std::string> textsOf(const std::vector<Diagnostic>& diagnostics) {
    std::vector<std::string> texts(diagnostics.size());
    std::ranges::transform(diagnostics, texts.begin(), &Diagnostic::text);
    return texts;
}

DiagnosticError::DiagnosticError(Diagnostic cause)
    : Error(cause.option == Option::None ? cause.text : std::string(nameOf(cause.option)) + ": " + cause.text),
      diagnostic(std::move(cause)) {}

std::optional<Diagnostic> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const DiagnosticError& error) {
        return error.diagnostic;
    } catch (const DeviceError& error) {
        return Diagnostic(error.what(), Diagnostic::Device);
    } catch (const Declined& error) {
        return Diagnostic(error.what(), Diagnostic::Declined);
    } catch (const std::bad_alloc&) {
        return Diagnostic("There is not enough memory for this. Use fewer bins, or close other programs.",
                          Diagnostic::Other);
    } catch (const std::exception& error) {
        return Diagnostic(error.what(), Diagnostic::Other);
    }
}

} // namespace warptally
