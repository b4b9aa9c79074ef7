"""What a form asks of the API: its key's rights, formulas from one text, declarations and plots that fit."""

import json
import re

import pytest

from tests.serving import fit_id, simulated_csv, upload

DOSES = "dose,age,day,id\nlow,30,1/2/2024,1\nhigh,-99,3/2/2024,2\nmid,41,4/2/2024,3\n"


@pytest.fixture(scope="module")
def fit(api):
    return fit_id(api, upload(api, simulated_csv()), "y ~ x + (x | g)", seed=1, draws=300)


def test_a_key_tells_its_project_and_rights(service):
    with service.client(service.new_key("lab", can_write=False)) as reader:
        assert reader.get("/v1/key").json() == {"project": "lab", "name": None, "can_write": False}


@pytest.mark.parametrize(
    "formulas",
    [
        ["y ~ x  # fixed\n+ (x | g)"],
        ["y ~ s(x,\n  k = 4) +\n  g", "sigma ~ x # noise\n  + g", "nu = 4"],
        ["# a ~ b\ny ~ I(g == 'a\nb ~ c')", "a + b ~ 1"],
    ],
)
def test_a_line_starts_a_formula_only_where_it_cannot_continue_one(api, formulas):
    found = api.post("/v1/formulas", json={"text": "\n".join(formulas)}).json()
    assert [found["formula"], *found["formulas"]] == formulas


@pytest.mark.parametrize(
    "text", ["y ~ x g", "y ~ (x\nsigma ~ g", "y ~ x\n$", " \n", "y ~ x" + "\na ~ 1" * 101]
)
def test_text_that_is_no_list_of_formulas_is_refused(api, text):
    assert api.post("/v1/formulas", json={"text": text}).status_code == 422


def test_a_fit_describes_its_model_as_a_dry_run_does(api, fit):
    state, described = api.get(f"/v1/fits/{fit}").json(), api.get(f"/v1/fits/{fit}/model").json()
    covariates = described.pop("covariates")
    assert (
        described == api.post("/v1/dry-runs", json={key: state[key] for key in ("dataset", "model")}).json()
    )
    assert [(each["name"], each["role"]) for each in covariates] == [("x", "predictor"), ("g", "group")]
    assert covariates[1]["levels"] == [f"g{level}" for level in range(6)]


def test_declaring_stored_columns_equals_declaring_them_at_upload(api):
    columns = {
        "dose": {"type": "ordered", "levels": ["low", "mid", "high"]},
        "age": {"missing": [-99]},
        "day": {"format": "%d/%m/%Y"},
        "id": {"type": "factor"},
    }
    path = f"/v1/datasets/{upload(api, DOSES)}"
    declared = api.post(f"{path}/declarations", json={"columns": columns}).json()
    at_upload = api.get(f"/v1/datasets/{upload(api, DOSES, columns=json.dumps(columns))}").json()
    assert (declared["version"], declared["change"]) == (2, "declare")
    assert (declared["digest"], declared["columns"]) == (at_upload["digest"], at_upload["columns"])

    def append(text):
        return api.post(f"{path}/versions", content=text, params={"change": "append"}).json()

    assert append(DOSES)["code"] == "repeated_rows"
    dose, age, day, _ = append("dose,age,day,id\nmid,-99,5/2/2024,4\n")["columns"]
    assert (dose["levels"], age["missing"], day["latest"]) == (["low", "mid", "high"], 2, "2024-02-05")


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"age": {}}, "needs_file"),
        ({"dose": {"labels": ["NA"]}}, "needs_file"),
        ({"dose": {"levels": ["low", "high"]}}, "unlisted_level"),
        ({"dos": {"type": "factor"}}, "unknown_column"),
    ],
)
def test_a_declaration_that_stored_columns_cannot_meet_is_refused(api, columns, code):
    path = f"/v1/datasets/{upload(api, DOSES, columns=json.dumps({'age': {'missing': [-99]}}))}"
    assert api.post(f"{path}/declarations", json={"columns": columns}).json()["code"] == code
    assert api.get(path).json()["version"] == 1


@pytest.mark.parametrize(
    ("cells", "declared"),
    [
        (["0,5", "1,5"], {"type": "factor"}),
        (["31/1/2024", "1/2/2024"], {"type": "factor"}),
        (["0,5", "-9,9"], {"missing": ["-9,9"]}),
        (["2024-01-31", "1900-01-01"], {"missing": ["1900-01-01"]}),
    ],
)
def test_a_declaration_that_depends_on_how_cells_were_written_needs_the_file(api, cells, declared):
    dataset = upload(api, "x;y\n" + "".join(f"{cell};1\n" for cell in cells))
    refused = api.post(f"/v1/datasets/{dataset}/declarations", json={"columns": {"x": declared}})
    assert refused.json()["code"] == "needs_file"


@pytest.mark.parametrize("plot", ["half_eye", "trace", "pairs", "group_effects", "conditional_effects"])
@pytest.mark.parametrize("width", [340, 900])
def test_a_plot_takes_the_width_that_it_is_given(api, fit, plot, width):
    svg = api.post(f"/v1/fits/{fit}/plots", json={"plot": plot}, params={"width": width}).text
    assert int(re.search(r'width="(\d+)"', svg)[1]) == pytest.approx(width, rel=0.1)
