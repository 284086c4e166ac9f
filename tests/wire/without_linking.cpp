#include <icemetrics/json.hpp>

int main() {
    const auto read = icemetrics::parse_filter(R"({"type":"eq","term":"id","value":7})");
    return read && *read == icemetrics::filter::eq("id", 7) ? 0 : 1;
}
