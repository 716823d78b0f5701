import pytest
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.agent.language import (
    MAX_COMMAND_LENGTH,
    commands,
    near_miss,
    parse,
    resolve,
    sentences,
)
from eddie_vision.errors import EddieError


def meaning(text):
    command, names = parse(text)
    return command.handler.__name__, *names


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Look around!", ("look_around",)),
        ("  LOOK   AROUND.\r\n", ("look_around",)),
        ("Eddie, could you find my mug, please?", ("find", "mug")),
        ("What\u2019s this?", ("what_is_this",)),
        ("whats this", ("what_is_this",)),
        ("This is an Apple.", ("this_is", "Apple")),
        ("this is apple", ("this_is", "apple")),
        ("No. It's a cup", ("no_it_is", "cup")),
        ("no it is the cup", ("no_it_is", "cup")),
        ("where are we?", ("where_are_we",)),
        ("where are my keys", ("where_is", "keys")),
        ("look at the mug", ("look_at", "mug")),
        ("look left", ("look", "left")),
        ("look to the left", ("look", "left")),
        ("rename the mug to a cup", ("rename", "mug", "cup")),
        ('rename "back to school" to bag', ("rename", "back to school", "bag")),
        ('this is "The End."', ("this_is", "The End.")),
        (
            "this is a \u30de\u30b0\u30ab\u30c3\u30d7\u3002",
            ("this_is", "\u30de\u30b0\u30ab\u30c3\u30d7"),
        ),
        ("this is cafe\u0301", ("this_is", "caf\u00e9")),
    ],
)
def test_a_sentence_means_the_same_however_it_is_typed(text, meant):
    assert meaning(text) == meant


@pytest.mark.parametrize(
    "name", ["-5 degrees", "[[x]]", "../x", "=1+1", "C++", "a'); DROP TABLE map"]
)
def test_a_name_stays_text(name):
    assert meaning(f"this is a {name}") == ("this_is", name)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("lok arond", "look around"),
        ("wher is the mug", "where is <name>"),
        ("xyzzy", "help"),
        ("this is a", "this is <name>"),
    ],
)
def test_a_near_miss_gets_a_suggestion(text, hint):
    with pytest.raises(EddieError, match=f'"{hint}"'):
        parse(text)


def test_text_past_the_limits_is_refused():
    with pytest.raises(EddieError, match="at most 1000"):
        parse("x" * (MAX_COMMAND_LENGTH + 1))
    with pytest.raises(EddieError, match="at most 200"):
        parse("this is " + "x" * 201)
    with pytest.raises(EddieError, match="control character"):
        parse("this is \x1b[2J")


def test_names_resolve_across_case_hyphens_and_scripts():
    labels = [
        "Coca-Cola",
        "Stra\u00dfe",
        "\u041a\u0440\u0443\u0436\u043a\u0430",
        "C++",
        "C",
        "Ann's mug",
    ]
    typed = ["coca cola", "STRASSE", labels[2].upper(), "c++", "c", "anns mug"]
    assert [resolve(name, labels) for name in typed] == labels
    assert resolve("5 degrees", ["-5 degrees"]) is None
    assert near_miss("coka cola", labels) == "Coca-Cola"
    assert near_miss("mug", labels) == "Ann's mug"


def test_every_form_reaches_its_own_command():
    for command in commands():
        for form in command.forms:
            assert parse(form.replace("<", "").replace(">", ""))[0] is command
    assert "find the mug" in sentences(["mug"])


@given(st.text(max_size=80), st.sampled_from(["", "this is ", "rename ", "look "]))
def test_any_text_is_a_command_or_a_clear_error(text, start):
    try:
        _, names = parse(start + text)
    except EddieError as error:
        assert str(error).isprintable()
    else:
        assert all(name and name == name.strip() for name in names)


@given(st.text(st.characters(categories=["Lu", "Ll", "Nd"], max_codepoint=0x52F), min_size=1))
def test_a_quoted_name_survives_whole(name):
    assert meaning(f'This is "{name}"!') == ("this_is", name)
