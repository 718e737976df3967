"""What the codes of symbol fonts stand for. A word processor makes these of a typed :) or -->."""

from string import ascii_lowercase, ascii_uppercase

_FONTS = {
    "symbol": dict(zip(ascii_uppercase, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(zip(ascii_lowercase, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
    | dict(
        zip(
            "\xa2\xa3\xa5\xab\xac\xae\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xbc\xbe",
            "′≤∞↔←→°±″≥×•÷≠≈…—",
            strict=True,
        )
    )
    | dict(zip("\xd2\xd3\xd4\xdb\xdc\xde\xe2\xe3\xe4", "®©™⇔⇐⇒®©™", strict=True))
    | {same: same for same in " !#%&()+,-./0123456789:;<=>?[]_{|}"},
    "wingdings": dict(
        zip(" CDJKL\x9f\xa7\xdf\xe0\xe7\xe8\xf3\xfb\xfc\xfe", " 👍👎☺😐☹•▪←→⬅➡⇔✗✓☑", strict=True)
    ),
}
_PRIVATE = range(0xF000, 0xF100)  # where Windows puts a symbol font's codes


def is_symbol_font(font: str) -> bool:
    return font.lower().startswith(("symbol", "wingdings", "webdings"))


def from_symbols(text: str, font: str) -> str:
    """The text as it looks in that font. A picture that has no character is left out."""
    if not is_symbol_font(font):
        return "".join(chr(ord(one) & 0xFF) if ord(one) in _PRIVATE else one for one in text)
    table = _FONTS.get(font.lower().removesuffix(" mt"), {" ": " "})
    return "".join(
        table.get(chr(ord(one) & 0xFF), "") if one < "\u0100" or ord(one) in _PRIVATE else one for one in text
    )
