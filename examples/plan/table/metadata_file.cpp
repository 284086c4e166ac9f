#include "table/metadata_file.hpp"

#include "common/text_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

namespace plan {
namespace {

namespace fs = std::filesystem;

bool is_metadata_file(std::string_view name) {
    return !name.starts_with('.') &&
           (name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz"));
}

/// The 7 of "v7.metadata.json" or "00007-UUID.metadata.json", either of which may be gzipped.
std::optional<std::int64_t> version_of(std::string_view name) {
    if (name.starts_with('v')) name.remove_prefix(1);
    return parse_integer<std::int64_t>(name.substr(0, name.find_first_of(".-")));
}

std::string read_hint(const fs::path& file) try {
    return fs::exists(file) ? std::string{trim(read_text_file(file))} : std::string{};
} catch (const bad_input& error) {
    fail("{}: {}", file.string(), error.what());
}

/// Empty if the file has none, or cannot be read. A table has thousands of large metadata files,
/// so each is read only as far as this member, which writers put near the top.
std::string uuid_in(const fs::path& file) try {
    constexpr std::string_view key = R"("table-uuid")";
    std::string text;
    for (common::text_file input{file.string()}; input.read_more(text);) {
        const std::size_t at = text.find(key);
        const std::size_t open = at == text.npos ? at : text.find('"', at + key.size());
        const std::size_t close = open == text.npos ? open : text.find('"', open + 1);
        if (close != text.npos)
            return trim(std::string_view{text}.substr(at + key.size(), open - at - key.size())) ==
                           ":"
                       ? text.substr(open + 1, close - open - 1)
                       : "";
        if (at == text.npos) text.erase(0, text.size() - std::min(text.size(), key.size()));
    }
    return {};
} catch (const std::runtime_error&) {
    return {};
}

/// A table that was dropped without a purge leaves its files to one that is made in its place.
void require_one_table(const fs::path& folder, const std::set<fs::path>& unversioned,
                       const std::multimap<std::int64_t, fs::path>& files) {
    std::map<std::string, fs::path> latest;
    for (const fs::path& file : unversioned) latest[uuid_in(file)] = file;
    for (const auto& [version, file] : files) latest[uuid_in(file)] = file;
    latest.erase("");
    if (latest.size() < 2) return;
    std::string candidates;
    for (const auto& [uuid, file] : latest)
        candidates += fmt::format("{}{} (table-uuid {})", candidates.empty() ? "" : ", ",
                                  file.string(), uuid);
    fail("{} holds the metadata of {} tables; give the file that the catalog names, such as one of "
         "their latest: {}",
         folder.string(), latest.size(), candidates);
}

} // namespace

fs::path table_folder_of(const fs::path& path) {
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) return path;
    const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
    return folder.filename() == "metadata" ? folder.parent_path() : folder;
}

fs::path find_metadata_file(const fs::path& path) {
    std::error_code absent;
    if (fs::is_regular_file(path, absent) ||
        (is_metadata_file(path.filename().string()) && !fs::is_directory(path, absent)))
        return path;
    const fs::path folder = path / "metadata";
    std::error_code error;
    fs::directory_iterator listing{folder, error};
    if (error) fail("{}: {}", folder.string(), error.message());

    const std::string hint = read_hint(folder / "version-hint.text");
    std::multimap<std::int64_t, fs::path> files;
    std::set<fs::path> unversioned;
    for (const fs::path& file : listing) {
        const std::string name = file.filename().string();
        if (name == hint || name == hint + ".metadata.json") return file;
        if (!is_metadata_file(name)) continue;
        if (const auto version = version_of(name))
            files.emplace(*version, file);
        else
            unversioned.insert(file);
    }
    if (files.empty() && !unversioned.empty())
        fail("{} holds no metadata file with a version in its name; give the current file, such as "
             "{}",
             folder.string(), unversioned.rbegin()->string());
    if (files.empty()) fail("{} holds no metadata file, such as v1.metadata.json", folder.string());

    const auto hinted = parse_integer<std::int64_t>(hint);
    if (!hinted) require_one_table(folder, unversioned, files);
    std::int64_t version = hinted.value_or(files.rbegin()->first);
    if (!files.contains(version))
        fail("{} holds no metadata file of version {}, which version-hint.text names",
             folder.string(), version);
    // The hint is written after the commit, and so may lag behind it.
    const auto uuid_of = [&](std::int64_t number) { return uuid_in(files.find(number)->second); };
    for (; version < files.rbegin()->first && files.contains(version + 1); ++version)
        if (const std::string now = uuid_of(version), next = uuid_of(version + 1);
            now != next && !now.empty() && !next.empty())
            break;
    if (files.count(version) > 1)
        fail("{} holds several metadata files of version {}; write the current one's name into "
             "version-hint.text",
             folder.string(), version);
    return files.find(version)->second;
}

} // namespace plan
