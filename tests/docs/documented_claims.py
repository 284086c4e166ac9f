"""What docs/api.md says of a function or a field, and whether a declaration bears it out."""

import re
from dataclasses import dataclass

CALL = re.compile(
    r"(?:(?P<type>[\w:<>,&* ]+?[\w>&*]) )?(?P<name>\w+)(?:<[^()]*>)?"
    r"\((?P<arguments>.*)\)(?P<noexcept> noexcept)?"
)
FIELD = re.compile(r"(?!enum |a && )(?P<type>[\w:<>,&*() ]+?[\w>&*]) (?P<name>\w+)")


def plain(written):
    """A type without its namespaces and blanks."""
    return re.sub(r"\w+::|\b(?:virtual|typename|class) |\s", "", written)


def argument_counts(arguments):
    """The fewest and the most that the page allows."""
    while (flat := re.sub(r"<[^<>]*>|\([^()]*\)|\{[^{}]*\}", "", arguments)) != arguments:
        arguments = flat
    required = [
        each
        for each in re.sub(r"\[.*?\]", "", arguments).split(",")
        if each.strip() and "=" not in each
    ]
    every = [each for each in re.sub(r"[\[\]]", "", arguments).split(",") if each.strip()]
    return {len(required), len(every)}


@dataclass
class Declared:
    """A function or a field, from its node of the syntax tree."""

    node: object

    def __post_init__(self):
        if self.node.kind == "FunctionTemplateDecl":
            self.node = next(
                child
                for child in self.node.children
                if re.search("Function|Method|Constructor", child.kind)
            )
        self.type = next(iter(re.findall(r"'(.*?)'", self.node.text)), "")
        self.parameters = [child for child in self.node.children if child.kind == "ParmVarDecl"]

    def takes(self, count):
        required = sum(
            "cinit" not in each.text and " pack" not in each.text for each in self.parameters
        )
        has_pack = any(" pack" in each.text for each in self.parameters)
        return required <= count and (has_pack or count <= len(self.parameters))

    def returns(self, written):
        """The page leaves out a template's own parameters, and says T for Report."""
        declared = re.sub(r"<(Context|context<Storage,Reporter,Clock>)>", "", plain(self.type))
        written = re.sub(r"<[Cc]ontext>", "", plain(written)) + "("
        return written in (
            each[: len(written)] for each in (declared, declared.replace("Report", "T"))
        )


def is_borne_out(span, declarations):
    """`declarations(name)` gives those of that name. None if the span claims nothing."""
    if call := CALL.fullmatch(span):
        overloads = [
            each
            for each in map(Declared, declarations(call["name"]))
            if (not call["type"] or each.returns(call["type"]))
            and (not call["noexcept"] or "noexcept" in each.type)
        ]
        return all(
            any(each.takes(count) for each in overloads)
            for count in argument_counts(call["arguments"])
        )
    if field := FIELD.fullmatch(span):
        return any(
            plain(Declared(node).type) == plain(field["type"])
            for node in declarations(field["name"])
        )
    return None
