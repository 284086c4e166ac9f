#include "table/metadata_file.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <cstdint>
#include <map>
#include <string>

namespace plan {
namespace {

namespace fs = std::filesystem;

/// The 7 of "v7.metadata.json" or "00007-UUID.metadata.json", either of which may be gzipped.
std::optional<std::int64_t> version_of(std::string_view name) {
    if (!name.ends_with(".metadata.json") && !name.ends_with(".metadata.json.gz"))
        return std::nullopt;
    if (name.starts_with('v')) name.remove_prefix(1);
    return parse_integer<std::int64_t>(name.substr(0, name.find_first_of(".-")));
}

std::string read_hint(const fs::path& file) try {
    return fs::exists(file) ? std::string{trim(read_text_file(file))} : std::string{};
} catch (const bad_input& error) {
    fail("{}: {}", file.string(), error.what());
}

} // namespace

fs::path find_metadata_file(const fs::path& table_directory) {
    const fs::path folder = table_directory / "metadata";
    std::error_code error;
    fs::directory_iterator listing{folder, error};
    if (error) fail("{}: {}", folder.string(), error.message());

    const std::string hint = read_hint(folder / "version-hint.text");
    std::multimap<std::int64_t, fs::path> files;
    for (const fs::path& file : listing) {
        const std::string name = file.filename().string();
        if (name == hint || name == hint + ".metadata.json") return file;
        if (const auto version = version_of(name)) files.emplace(*version, file);
    }
    if (files.empty()) fail("{} holds no metadata file, such as v1.metadata.json", folder.string());

    std::int64_t version = parse_integer<std::int64_t>(hint).value_or(files.rbegin()->first);
    if (!files.contains(version))
        fail("{} holds no metadata file of version {}, which version-hint.text names",
             folder.string(), version);
    // The hint is written after the commit, and so may lag behind it.
    while (version < files.rbegin()->first && files.contains(version + 1)) ++version;
    if (files.count(version) > 1)
        fail("{} holds several metadata files of version {}; write the current one's name into "
             "version-hint.text",
             folder.string(), version);
    return files.find(version)->second;
}

} // namespace plan
