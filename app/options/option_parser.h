// The little of CLI11 that both programs use. Only one file includes it, because it is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace warptally {

/// A program or one of its commands. What the callbacks refer to must live until parsing is over.
class Options {
public:
    using Take = std::function<void(const std::string&)>;

    explicit Options(CLI::App& app) : m_app(&app) {}

    Options command(const std::string& name, const std::string& description);
    /// Whether this command was the one called.
    bool chosen() const;

    /// Puts the options that follow under a heading in the help.
    void group(const std::string& heading);
    void flag(const std::string& name, bool& target, const std::string& description);
    /// A name without dashes is positional. A `placeholder` that ends in "..." marks an option that may be repeated.
    void value(const std::string& name, const std::string& placeholder, const std::string& description,
               const Take& take);
    /// `take` gets the index of the choice.
    void choice(const std::string& name, const std::vector<std::string>& choices, const std::string& description,
                const std::function<void(std::size_t)>& take);

private:
    CLI::App* m_app;
};

class OptionParser {
public:
    OptionParser(const std::string& program, const std::string& description);
    ~OptionParser();

    Options options() { return Options(*m_app); }
    std::string help() const;
    /// Returns false where it has printed the help or the version. Throws UsageError.
    bool parse(int argc, const char* const* argv);

private:
    std::unique_ptr<CLI::App> m_app;
};

} // namespace warptally
