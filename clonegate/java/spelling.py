"""Tokens as code again."""

Tokens = list[str]


def spelled(tokens: Tokens) -> str:
    """The lexer splits a shift, which the parser wants whole."""
    return " ".join(tokens).replace("> >=", ">>=").replace("> > >", ">>>").replace("> >", ">>")
