"""What is refused before a compile, by the real stanc, and how data is put into CmdStan's types."""

import json
import subprocess
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesd.errors import InputError
from bayesd.posterior.program_fit import elements
from bayesd.toolchain.cmdstan import CmdStan
from bayesd.user_programs.inputs import as_json, checked_data
from bayesd.user_programs.outputs import variables_of
from bayesd.user_programs.source import MAX_CHARACTERS, checked_interface, clean_source

PARAMETERS = "parameters { real mu; }\n"
DATA = {"n": 2, "k": [1, 2], "x": [[1, 2], [3, 4]], "z": [1, 2], "t": [{"1": 0.5, "2": [3]}]}


def read(text):
    return checked_interface(clean_source(text))


@pytest.fixture(scope="module")
def declared():
    block = "int n; array[n] int k; matrix[n, 2] x; complex z; array[1] tuple(real, array[1] int) t;"
    return read(f"data {{ {block} }} {PARAMETERS}").data


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_an_error_has_its_line_and_column(mark, newline):
    text = f"{mark}{PARAMETERS}model {{\n\t/* é */ mu ~ normal(nu, 1);\n}}".replace("\n", newline)
    with pytest.raises(InputError, match=r'^Line 3, column 22: Identifier "nu" not in scope') as refusal:
        read(text)
    place = refusal.value.place
    assert place.text[place.start : place.end] == "nu"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (f"{PARAMETERS}#include other.stan", "stan_include", "Line 2"),
        (f'{PARAMETERS}// "\nmodel {{ print("//"); #include "other.stan"\n}}', "stan_include", "Line 3"),
        (f"functions {{ real f(real x); }}\n{PARAMETERS}", "stan_syntax_error", "without specifying a def"),
        (f"{PARAMETERS}model {{ /* ", "stan_syntax_error", "Line 2.*end of input"),
        (f"{PARAMETERS}model {{ real x = [1,\n2]; }}", "stan_syntax_error", "Line 2.*Ill-typed"),
        (PARAMETERS.encode("utf-16-le").decode(), "stan_syntax_error", "not plain text"),
        ("", "no_parameters", "nothing to sample"),
        (PARAMETERS + " " * MAX_CHARACTERS, "program_too_long", "200,000"),
    ],
    ids=range(8),
)
def test_what_is_refused(text, code, words):
    with pytest.raises(InputError, match=words) as refusal:
        read(text)
    assert refusal.value.code == code


def test_an_include_in_a_comment_or_a_message_is_only_text():
    text = f'// #include a\n/* \n#include b */ {PARAMETERS} model {{ print("#include c"); }}'
    assert list(read(text).parameters) == ["mu"]


def test_declarations_are_read_as_stanc_reads_them(tmp_path):
    text = """
    functions { real data_of(real x) { print("data { int no; }"); return x; } }
    data {
      int<lower=0, upper=(2 > 1 ? 9 : max({1, 2}))> n, m;  // int other;
      array[n, max(n, 2)] vector<lower=-1>[m] v; /* real nor; */ row_vector[n] r;
      array[2] tuple(real<lower=0, upper=1>, tuple(int, array[n, 2] matrix[2, 2]), simplex[3]) t;
      complex z; complex_vector[2] zs; array[1] complex_matrix[2, 2] zm; cov_matrix[2] s;;
      cholesky_factor_cov[3, 2] c; unit_vector[2] u; column_stochastic_matrix[2, 2] p; ordered[2] o;
    }
    transformed data { int hidden = 1; }
    parameters { real<offset=1, multiplier=2> mu, nu; cholesky_factor_corr[2] L; sum_to_zero_vector[3] e; }
    transformed parameters { real derived = mu; }
    """
    (tmp_path / "all.stan").write_text(text)
    stanc = [CmdStan.find(print).home / "bin/stanc", "--info", tmp_path / "all.stan"]
    described = json.loads(subprocess.run(stanc, capture_output=True, check=True).stdout)
    assert asdict(read(text)) == {"data": described["inputs"], "parameters": described["parameters"]}


def test_data_as_r_and_python_write_it(declared):
    loose = {
        "n": [2.0],
        "k": [True, 2.0],
        "x": [["NaN", "-Inf"], [10**12, 4]],
        "t": {"1": [1], "2": 3},
        "u": 1,
    }
    assert as_json(checked_data(declared, DATA | loose)).decode() == (
        '{"n":2,"k":[1,2],"x":[["NaN","-Infinity"],[1000000000000.0,4.0]],"z":[1.0,2.0],"t":[{"1":1.0,"2":[3]}]}'
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"n": 2.5}, r"'n' is 2.5, and the program declares an integer"),
        ({"k": [1, 2**31]}, r"'k\[2\]' is 2147483648"),
        ({"k": [1, "NaN"]}, r"'k\[2\]' is \"NaN\""),
        ({"x": [[1, 2], [None, 4]]}, r"'x\[2,1\]' is null"),
        ({"x": [[1, "NA"], [3, 4]]}, r"'x\[1,2\]' is \"NA\", and not a number"),
        ({"x": [[1, 2], [3, 10**400]]}, r"'x\[2,2\]' is 1000"),
        ({"x": [[1, 2], [3]]}, "rows of 'x' differ in length"),
        ({"x": [1, 2, 3, 4]}, "'x' as lists nested 2 deep, and the data has a list"),
        ({"n": []}, "'n' as a single value"),
        ({"t": [{"1": 1}]}, r"'t\[1\]' is a tuple"),
        ({"t": [{"1": 1, "2": [0.5]}]}, r"'t\[1\].2\[1\]' is 0.5"),
        ({"k": json.loads("[" * 150 + "1" + "]" * 150)}, "'k'"),
    ],
)
def test_bad_data_is_named(declared, change, words):
    with pytest.raises(InputError, match=words):
        checked_data(declared, DATA | change)


def test_a_misspelt_name_is_pointed_out(declared):
    with pytest.raises(InputError, match="declares 'n', which") as refusal:
        checked_data(declared, {name.replace("n", "N"): value for name, value in DATA.items()})
    assert "'N'" in refusal.value.hint


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["inf", "1", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("12"), inner),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(name=st.sampled_from(list(DATA)), value=_JSON)
def test_any_json_is_refused_or_settles(declared, name, value):
    try:
        once = as_json(checked_data(declared, DATA | {name: value}))
    except InputError as refusal:
        once, detail = None, refusal.detail
    assert as_json(checked_data(declared, json.loads(once))) == once if once else f"'{name}" in detail


def test_tuples_and_complex_numbers_become_variables():
    columns = ["t.1:1", "t.1:2.1", "t.1:2.2", "t.2:1", "t.2:2.1", "t.2:2.2", "z.real", "z.imag"]
    table = np.arange(len(columns)).reshape(1, 1, -1)
    found = {name: draws.item() for name, draws in elements(variables_of(columns, table)).items()}
    of_tuples = {"t.1[1]": 0, "t.1[2]": 3, "t.2[1,1]": 1, "t.2[1,2]": 2, "t.2[2,1]": 4, "t.2[2,2]": 5}
    assert found == of_tuples | {"z.real": 6, "z.imag": 7}
