"""The library's public names, from clang's syntax tree of its headers."""

import re
import subprocess
from dataclasses import dataclass, field

NODE = re.compile(r"([ |`]*-|)(\w+) (.*)")
NAMED = re.compile(r"> (?:line:\d+:|col:|\S+:\d+:)\d+ (?:(?:referenced|used|constexpr|invalid) )*"
                   r"(?:(struct|class) )?(operator\S+|~?\w+)")
DECLARES = {f"{kind}Decl" for kind in (
    "CXXRecord", "ClassTemplate", "Concept", "Enum", "EnumConstant", "Function", "FunctionTemplate",
    "CXXMethod", "CXXConstructor", "Var", "VarTemplate", "Field", "TypeAlias", "TypeAliasTemplate",
    "Using")}


@dataclass
class Node:
    kind: str
    text: str
    children: list = field(default_factory=list)

    @property
    def name(self):
        if self.kind == "UsingDecl":
            return self.text.rpartition("::")[2]
        found = NAMED.search(self.text)
        return found and found[2]

    def signature(self):
        """The types and concepts of a declaration as they are written, without its body."""
        yield from re.findall(r"(?<!:)'(.*?)'(?::'.*?')?", self.text)
        for child in self.children:
            if child.kind not in ("CompoundStmt", "CXXCtorInitializer", "TemplateArgument"):
                yield from child.signature()
            if child.kind in DECLARES:
                break  # what follows a template's pattern are its instances


def syntax_tree(source, *flags):
    dump = subprocess.run(["clang++-19", "-std=c++20", *flags, "-fsyntax-only", "-Xclang",
                           "-ast-dump", "-Xclang",
                           "-ast-dump-filter=icemetrics", "-xc++", "-"],
                          input=source, text=True, stdout=subprocess.PIPE, check=True).stdout
    path = [Node("root", "")]
    for found in filter(None, map(NODE.fullmatch, dump.splitlines())):
        del path[len(found[1]) // 2 + 1:]
        path[-1].children.append(Node(found[2], found[3]))
        path.append(path[-1].children[-1])
    return path[0]


def declared_in(namespace, *, skipping=None):
    for node in namespace.children:
        if node.kind == "NamespaceDecl":
            if node.name != skipping:
                yield from declared_in(node, skipping=skipping)
        elif node.kind in DECLARES and not re.search(" (parent|implicit) ", node.text):
            yield node


def body_of(node):
    """The class or enumeration that a node defines, or None."""
    if node.kind == "ClassTemplateDecl":
        node = next(child for child in node.children if child.kind == "CXXRecordDecl")
    return node if node.kind == "EnumDecl" or node.text.endswith(" definition") else None


def public_members(body, classes):
    """Inherited ones and those of nested types too."""
    public = " class " not in body.text or body.kind == "EnumDecl"
    for node in body.children:
        if node.kind == "AccessSpecDecl":
            public = node.text.endswith("public")
        elif node.kind == "public":
            if base := classes.get(re.match(r"'(?:\w+::)*(\w+)", node.text)[1]):
                yield from (one for one in public_members(base, classes) if one.name != base.name)
        elif public and node.kind in DECLARES and " implicit " not in node.text:
            yield node
            if nested := body_of(node):
                yield from public_members(nested, classes)


def library_tree(source, *flags):
    root = syntax_tree(source, *flags)
    root.children = [node for node in root.children if node.name == "icemetrics"]
    return root


def private_concepts(root):
    """The tree does not qualify the name of a concept where it is used."""
    every, public = ({node.name for node in declared_in(root, skipping=skipped)
                      if node.kind == "ConceptDecl"} for skipped in (None, "detail"))
    return every - public


def public_declarations(root):
    """Pairs of the name of a namespace member, and its declaration or a public member's."""
    classes = {node.name: body_of(node) for node in declared_in(root) if body_of(node)}
    for node in declared_in(root, skipping="detail"):
        yield node.name, node
        if body := body_of(node):
            yield from ((node.name, member) for member in public_members(body, classes))
