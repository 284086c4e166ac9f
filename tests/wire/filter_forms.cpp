#include "requests.hpp"

#include <icemetrics/icemetrics.hpp>

#include <algorithm>

namespace {

/// JSON with single quotes, and `@a` for a reference to the column a.
std::string spec_json(std::string_view shorthand) {
    std::string json;
    for (std::size_t at = 0; at < shorthand.size(); ++at)
        if (shorthand[at] == '@')
            json += "{'type':'reference','name':'" + std::string{shorthand[++at]} + "'}";
        else
            json += shorthand[at];
    std::ranges::replace(json, '\'', '"');
    return json;
}

im::filter spec_filter(std::string_view shorthand) {
    return accepted_filter(spec_json(shorthand));
}

std::string spec_refusal(std::string_view shorthand) {
    return im::parse_filter(spec_json(shorthand)).error().message();
}

} // namespace

TEST_CASE("the specification's forms become the filter that Java would have") {
    using im::filter;
    CHECK(spec_filter("{'type':'true'}") == filter::constant(true));
    CHECK(spec_filter("{'type':'false'}") == filter::constant(false));
    CHECK(spec_filter("{'type':'eq','left':@a,'right':'b'}") == filter::eq("a", "b"));
    CHECK(spec_filter("{'type':'eq','term':'a','right':1}") == filter::eq("a", 1));
    CHECK(spec_filter("{'type':'is-nan','child':@a}") == filter::is_nan("a"));
    CHECK(spec_filter("{'type':'not-in','child':@a,'values':"
                      "{'type':'literals','values':[1,2],'data-type':'int'}}") ==
          filter::not_in("a", {1, 2}));
}

TEST_CASE("a literal on the left turns the comparison around") {
    CHECK(spec_filter("{'type':'lt','left':7,'right':@a}") == im::filter::gt("a", 7));
    CHECK(spec_filter("{'type':'lt-eq','left':7,'right':@a}") == im::filter::gt_eq("a", 7));
    CHECK(spec_filter("{'type':'gt','left':7,'right':@a}") == im::filter::lt("a", 7));
    CHECK(spec_filter("{'type':'gt-eq','left':7,'right':@a}") == im::filter::lt_eq("a", 7));
    CHECK(spec_filter("{'type':'not-eq','left':'x','right':@a}") == im::filter::ne("a", "x"));
}

TEST_CASE("a call of one of Iceberg's transforms is a transform term") {
    const auto call = [](std::string_view function, std::string_view arguments) {
        return spec_filter(fmt::format(
            "{{'type':'eq','left':{{'type':'apply','function':{},'arguments':[{}]}},'right':3}}",
            function, arguments));
    };
    CHECK(call("'bucket'", "16,@a") == im::filter::eq(im::term::bucket("a", 16), 3));
    CHECK(call("['truncate']", "{'type':'literal','value':4},@a") ==
          im::filter::eq(im::term::truncate("a", 4), 3));
    CHECK(call("{'catalog':'iceberg_functions','identifier':['day']}", "@a") ==
          im::filter::eq(im::term::day("a"), 3));
    CHECK(im::to_sql(call("{'catalog':'mine','identifier':['day']}", "@a")) == "mine.day(a) = 3");
    CHECK(call("'bucket'", "0,@a").op() == im::filter_op::general);
}

TEST_CASE("a field id stays a field id") {
    const std::string json =
        spec_json("{'type':'gt','left':{'type':'reference','id':4},'right':7}");
    CHECK(accepted_filter(json) == im::filter::gt(im::term::field(4), 7));
    CHECK(im::to_json(accepted_filter(json)) == json);
}

TEST_CASE("a predicate that Java has no form for is kept, and explained") {
    const std::vector<std::pair<std::string_view, std::string_view>> forms{
        {"{'type':'lt','left':@a,'right':@b}", "a < b"},
        {"{'type':'eq','left':1,'right':2.5}", "1 = 2.5"},
        {"{'type':'starts-with','left':'abc','right':@a}", "'abc' STARTS WITH a"},
        {"{'type':'is-null','child':'x'}", "'x' IS NULL"},
        {"{'type':'in','child':{'type':'apply','function':['s','f'],'arguments':[]},'values':[1,2]"
         "}",
         "s.f() IN (1, 2)"},
        {"{'type':'eq','left':{'type':'apply','function':'if','arguments':[{'type':'and','left':"
         "{'type':'not','child':{'type':'is-null','child':@a}},'right':true},@b,0]},'right':9}",
         "if(((NOT a IS NULL) AND true), b, 0) = 9"}};
    for (const auto& [shorthand, sql] : forms) {
        const im::filter read = spec_filter(shorthand);
        CHECK(read.op() == im::filter_op::general);
        CHECK(im::to_json(read) == spec_json(shorthand));
        CHECK(im::to_sql(read) == sql);
        CHECK(read == spec_filter(shorthand));
    }
    CHECK(spec_filter(forms[0].first) != spec_filter("{'type':'lt','left':@a,'right':@c}"));
}

TEST_CASE("masking reaches every literal of such a predicate, and nothing else carries one") {
    const im::filter read = spec_filter(
        "{'type':'eq','note':'secret','right':'secret','left':{'type':'apply','function':'f',"
        "'arguments':[{'type':'literal','value':31337,'data-type':'secret'},"
        "{'type':'in','term':'a','values':['secret']}]}}");
    const std::string hash = im::mask(im::filter::eq("a", "secret")).values()[0].as_string();
    CHECK(im::to_sql(im::mask(read)) ==
          fmt::format("f('(5-digit-int)', a IN ('{0}')) = '{0}'", hash));
    CHECK(im::to_json(im::mask(read)).find("secret") == std::string::npos);
}

TEST_CASE("a function's argument may be null, a list, a map or a struct") {
    const auto call = [](std::string_view function, std::string_view arguments) {
        return fmt::format(
            "{{'type':'eq','left':{{'type':'apply','function':{},'arguments':[{}]}},'right':1}}",
            function, arguments);
    };
    const std::vector<std::pair<std::string, std::string_view>> forms{
        {call("'coalesce'", "@a,null"), "coalesce(a, NULL) = 1"},
        {call("'bucket'", "null,@a"), "bucket(NULL, a) = 1"},
        {call("'f'", "[],['x',null,[2.5]]"), "f([], ['x', NULL, [2.5]]) = 1"},
        {call("'f'", "{'keys':['k'],'values':[7]}"), "f({keys: ['k'], values: [7]}) = 1"},
        {call("'f'", "{'3':true,'14':{}}"), "f({3: true, 14: {}}) = 1"},
        {"{'type':'is-null','child':null}", "NULL IS NULL"}};
    for (const auto& [shorthand, sql] : forms) {
        CHECK(im::to_sql(spec_filter(shorthand)) == sql);
        CHECK(im::to_json(spec_filter(shorthand)) == spec_json(shorthand));
    }
    CHECK(spec_filter(call("{'catalog':null,'identifier':['f']}",
                           "{'type':'literal','value':null},{'type':'literal','value':[1]}")) ==
          spec_filter(call("'f'", "null,[1]")));
    CHECK(im::to_sql(im::mask(spec_filter(call("'f'", "[31337,{'1':[42]}]")))) ==
          "f(['(5-digit-int)', {1: ['(2-digit-int)']}]) = '(1-digit-int)'");

    // A key is not masked, so it may not be a user's text; and nothing null or nested is compared.
    CHECK(spec_refusal(call("'f'", "[{'secret':1}]")) ==
          "filter.left.arguments[0][0].secret: must be a field's id, or a map's keys or values");
    for (const std::string right : {"null", "[1]"}) {
        CHECK(!im::parse_filter(spec_json("{'type':'eq','left':@a,'right':" + right + '}')));
        CHECK(!im::parse_filter(spec_json("{'type':'eq','left':1,'right':" + right + '}')));
    }
}

TEST_CASE("a malformed operand is named") {
    CHECK(spec_refusal("{'type':'eq','left':{'type':'reference'},'right':1}") ==
          "filter.left.name: is missing");
    CHECK(spec_refusal("{'type':'eq','left':@a,'right':{'type':'other'}}") ==
          "filter.right: must be a literal, a reference or an apply");
    CHECK(spec_refusal("{'type':'in','term':'a','values':[1,null]}") ==
          "filter.values[1]: must be a string, a number or a boolean, not null");
    CHECK(spec_refusal("{'type':'eq','term':'a','value':1e999}") ==
          "filter.value: is too large for a double");
    CHECK(
        spec_refusal("{'type':'is-null','term':{'type':'transform','transform':'','term':'a'}}") ==
        "filter.term.transform: is empty");
    CHECK(spec_refusal("{'type':'or','left':true,'right':{'type':'\\u001b'}}") ==
          "filter.right.type: unknown operator '\\u001b'");
}

TEST_CASE("a report that was read is not masked") {
    CHECK(accepted_scan(scan_request(R"({"type":"eq","term":"a","value":"plain"})")).filter ==
          im::filter::eq("a", "plain"));
}
