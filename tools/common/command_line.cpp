#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdio>
#include <utility>

namespace common {
namespace {

class help_formatter : public CLI::Formatter {
public:
    std::string make_usage(const CLI::App*, std::string) const override { return {}; }

    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_type_name().empty() ? "" : ' ' + option->get_type_name();
    }
};

/// CLI11 leaves over what it does not know, and `--` with all after it. Its own message would
/// repeat the value of a mistyped option, which may be a token.
std::vector<std::string> operands_among(const std::vector<std::string>& left_over) {
    std::vector<std::string> operands;
    bool only_operands = false;
    for (const std::string& word : left_over) {
        if (only_operands || word == "-" || !word.starts_with('-'))
            operands.push_back(word);
        else if (word == "--")
            only_operands = true;
        else
            throw bad_usage{"there is no option " + word.substr(0, word.find('='))};
    }
    return operands;
}

} // namespace

void refuse_value(std::string_view option, std::string_view wanted, std::string_view given) {
    throw bad_usage{
        std::string{option}.append(" takes ").append(wanted).append(", not \"").append(given) +
        '"'};
}

command_line::command_line(std::string introduction, const std::string& footer)
    : app_(std::make_unique<CLI::App>(std::move(introduction))) {
    app_->formatter(std::make_shared<help_formatter>());
    app_->get_formatter()->column_width(27);
    app_->footer(footer)->allow_extras()->set_help_flag("-h,--help", "print this text");
}

command_line::~command_line() = default;

void command_line::flag(const std::string& name, bool& given, const std::string& help) {
    app_->add_flag_callback(name, [&given] { given = true; }, help)->disable_flag_override();
}

void command_line::option(const std::string& name, const std::string& value,
                          const std::string& help, value_reader read) {
    const auto read_all = [read = std::move(read)](const CLI::results_t& values) {
        for (const std::string& text : values) read(text);
        return true;
    };
    app_->add_option(name, read_all, help)->type_name(value);
}

void command_line::repeatable_option(const std::string& name, const std::string& value,
                                     const std::string& help, value_reader read) {
    option(name, value, help, std::move(read));
    app_->get_option(name)->take_all();
}

void command_line::number(const std::string& name, const std::string& value,
                          const std::string& help, std::int64_t least, std::int64_t most,
                          const std::function<void(std::int64_t)>& read) {
    app_->add_option_function<std::int64_t>(name, read, help)
        ->type_name(value)
        ->check(CLI::Range(least, most).description(""));
}

void command_line::choice(const std::string& name, const std::vector<std::string>& choices,
                          const std::string& help, value_reader read) {
    option(name, "", help, std::move(read));
    app_->get_option(name)->type_name("NAME")->check(CLI::IsMember(choices));
}

void command_line::properties(const std::string& help,
                              std::function<void(std::string_view, std::string_view)> read) {
    repeatable_option("-p", "KEY=VALUE", help, [read = std::move(read)](std::string_view text) {
        if (text.starts_with('=')) text.remove_prefix(1); // as in -p=KEY=VALUE
        const auto equals = text.find('=');
        // The text is not repeated in the message, since it may be a token.
        if (equals == 0 || equals == text.npos) throw bad_usage{"-p takes KEY=VALUE"};
        read(text.substr(0, equals), text.substr(equals + 1));
    });
}

void command_line::exclude(const std::string& name, const std::vector<std::string>& others) {
    for (const std::string& other : others) app_->get_option(name)->excludes(other);
}

void command_line::need(const std::string& name, const std::string& other) {
    app_->get_option(name)->needs(other);
}

std::optional<std::vector<std::string>> command_line::parse(std::span<char* const> arguments) {
    try {
        app_->parse(std::vector<std::string>{arguments.rbegin(), arguments.rend()});
        return operands_among(app_->remaining());
    } catch (const CLI::CallForHelp&) {
        std::fputs(app_->help().c_str(), stdout);
        return std::nullopt;
    } catch (const CLI::ParseError& failure) {
        throw bad_usage{failure.what()};
    }
}

} // namespace common
