"""Printing of users' data: escaped on a terminal, lossless in a pipe, and never formatted by a user's column name."""

import csv
import io
import json
import re
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import reviews
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectgraph import console
from aspectgraph.cli import cli

CONTROL_TEXT = "a\x1b]0;title\x07b\x9b2Jc\rd\x7fe\x08f"


class TerminalBuffer(io.StringIO):
    def isatty(self):
        return True


def capture_stdout(print_value, value, is_terminal):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", buffer := TerminalBuffer() if is_terminal else io.StringIO())
        patch.setenv("TERM", "dumb")  # rich then writes no escape sequences of its own.
        print_value(value)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["print_csv", "print_json", "print_table", "print_raw_table"])
def test_control_characters_in_cells_and_column_names_do_not_reach_a_terminal(name):
    rows = pd.DataFrame({CONTROL_TEXT: [CONTROL_TEXT], "nested": [[{CONTROL_TEXT: CONTROL_TEXT}]]})
    output = capture_stdout(getattr(console, name), rows, is_terminal=True)
    assert "title" in output
    assert re.findall(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", output.replace("\r\n", "\n")) == []


def test_text_is_escaped_only_on_a_terminal():
    assert capture_stdout(console.print_text, "a\x1b[2J\x9b\r\n\tb", True) == "a\\u001b[2J\\u009b\r\n\tb\n"
    assert capture_stdout(console.print_text, CONTROL_TEXT, False) == CONTROL_TEXT + "\n"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(), st.floats(allow_nan=False, allow_infinity=False))
def test_json_and_piped_csv_are_lossless(suffix, number):
    text = CONTROL_TEXT + suffix
    rows = pd.DataFrame({"text": [text], "number": [number]})
    output = capture_stdout(console.print_json, rows, is_terminal=True)
    assert (json.loads(output), len(output.splitlines())) == ([{"text": text, "number": number}], 1)
    [row] = csv.DictReader(io.StringIO(capture_stdout(console.print_csv, rows, is_terminal=False), newline=""))
    assert (row["text"], float(row["number"])) == (text, number)


def test_json_has_null_for_missing_values_at_any_depth():
    rows = pd.DataFrame({"text": ["a", None], "number": [1.5, None], "list": [[float("inf")], None]})
    assert json.loads(capture_stdout(console.print_json, rows, is_terminal=False)) == [
        {"text": "a", "number": 1.5, "list": [None]},
        {"text": None, "number": None, "list": None},
    ]


def test_only_named_queries_are_formatted_by_column_name(load):
    load(reviews(2, 1))
    statement = (
        "RETURN 12.0 AS shares_sold, 'abc' AS examples, 'high' AS q_value, 99.5 AS percentile, "
        "0.00004 AS small, 1234567.891 AS large"
    )
    output = CliRunner().invoke(cli, ["cypher", statement], catch_exceptions=False).stdout
    assert output.splitlines()[-1].split() == ["12", "abc", "high", "99.5", "4e-05", "1234567.891"]
    assert "100.0%" in CliRunner().invoke(cli, ["query", "aspects"], catch_exceptions=False).stdout
