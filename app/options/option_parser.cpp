#include "app/options/option_parser.h"

#include "engine/core/errors.h"

#include <CLI/CLI.hpp>

namespace warptally {

Options Options::command(const std::string& name, const std::string& description) {
    m_app->get_formatter()->label("SUBCOMMAND", "COMMAND");
    m_app->require_subcommand(0, 1);
    return Options(*m_app->add_subcommand(name, description)->group("Commands"));
}

bool Options::chosen() const {
    return m_app->parsed();
}

void Options::group(const std::string& heading) {
    m_app->option_defaults()->group(heading);
}

void Options::flag(const std::string& name, bool& target, const std::string& description) {
    m_app->add_flag(name, target, description);
}

void Options::value(const std::string& name, const std::string& placeholder, const std::string& description,
                    const Take& take) {
    const auto takeEach = [name, take](const CLI::results_t& values) {
        try {
            std::for_each(values.begin(), values.end(), take);
        } catch (const UsageError& error) {
            throw UsageError(name + ": " + error.diagnostic.text);
        }
        return true;
    };
    CLI::Option* const option = m_app->add_option(name, takeEach, description)->option_text(placeholder);
    if (placeholder.ends_with("...")) {
        option->take_all();
        if (!name.starts_with('-')) {
            option->expected(0, -1)->allow_extra_args();
        }
    }
}

void Options::choice(const std::string& name, const std::vector<std::string>& choices, const std::string& description,
                     const std::function<void(std::size_t)>& take) {
    const std::string listed = CLI::detail::join(choices, "|");
    value(name, listed, description, [=](const std::string& text) {
        const auto found = std::find(choices.begin(), choices.end(), text);
        if (found == choices.end()) {
            throw UsageError("'" + text + "' is not one of " + listed + ".");
        }
        take(static_cast<std::size_t>(found - choices.begin()));
    });
}

OptionParser::OptionParser(const std::string& program, const std::string& description)
    : m_app(std::make_unique<CLI::App>(description, program)) {
    m_app->set_version_flag("--version", program + " " WARPTALLY_VERSION);
    m_app->get_formatter()->column_width(32);
}

OptionParser::~OptionParser() = default;

std::string OptionParser::help() const {
    return m_app->help();
}

bool OptionParser::parse(int argc, const char* const* argv) {
    try {
        m_app->parse(argc, argv);
        return true;
    } catch (const CLI::Success& request) {
        m_app->exit(request);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + ". See --help.");
    }
}

} // namespace warptally
