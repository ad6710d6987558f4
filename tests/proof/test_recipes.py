import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessions_app.sessions.recipes import MAX_LENGTH, RecipeError, check_recipe, parse_recipe
from sessions_app.sessions.recipes.schema import Recipe
from tests.support.sites import ADMIN_RECIPE

PROBE = '[probe]\npath = "/me"\nsigned_in_text = "Hello"\n'


def test_defaults_are_filled_in_and_absent_sections_left_out():
    recipe = parse_recipe(ADMIN_RECIPE)
    assert recipe["probe"] == {"path": "/admin/", "signed_in_text": "Log out", "signed_out_status": [302]}
    assert (recipe["websockets"], recipe["rules"], "tenant" in recipe) == (False, [], False)
    assert check_recipe(recipe) == recipe


def test_untidy_input_gives_the_same_recipe():
    untidy = ADMIN_RECIPE.replace('"POST"', '" post"').replace('"/admin/"', '"admin/ "').replace("302", '"302"')
    assert parse_recipe("\ufeff" + untidy.replace("\n", "\r\n")) == parse_recipe(ADMIN_RECIPE)
    assert parse_recipe('extra_origins = "API.Example:443/v1"')["extra_origins"] == ["https://api.example"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("websockets = true\nenvironment = ", "line 2"),
        ("websocket = true", "websocket: is not a recipe key"),
        (PROBE, "probe.signed_out_status: is required"),
        (PROBE + "signed_out_status = 503", "probe.signed_out_status"),
        (PROBE + "signed_out_status = 200", "needs signed_out_text"),
        ('[logout]\npath = "//other.example/"', "logout.path"),
        ('[logout]\npath = "https://other.example/"', "logout.path"),
        ('[logout]\npath = "/out"\ncsrf.page = "https://other.example/"', "logout.csrf.page"),
        ('[logout]\npath = "/out"\ncsrf.cookie = "token"', "logout.csrf"),
        ('[links]\nsecurity = "javascript:alert(1)"', "links.security"),
        ('[links]\nsecurity = "/\\\\other.example"', "links.security"),
        ('[links]\nsecurity = "/a\\u0000"', "links.security"),
        ('extra_origins = ["https://a.example", "javascript:alert(1)"]', "extra_origins[2]"),
        ('[tenant]\npath = "/me"', "exactly one"),
        ('[tenant]\npath = "/me"\ntext = "Team: "', "tenant.text"),
        ('[[rules]]\npath = "/a"\nkind = "read_list"\n[[rules]]\npath = "/b"', "rules[2].kind"),
        pytest.param("a = " + "[\n" * 20_000, "nested", id="deep"),
        pytest.param("a." * 20_000 + "a = 1", "line 1", id="long line"),
        pytest.param("\n" * (MAX_LENGTH + 1), "at most", id="long"),
    ],
)
def test_a_broken_recipe_is_refused_with_its_key_or_line(text, named):
    with pytest.raises(RecipeError, match=re.escape(named)):
        parse_recipe(text)


KEYS = st.sampled_from([*Recipe.model_fields, "path", "kind", "csrf", "fields", "security", "signed_out_status"])
VALUES = st.recursive(st.text() | st.integers(), lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=8)


@given(st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_data_is_refused_or_reaches_a_fixed_point(data):
    try:
        recipe = check_recipe(data)
    except RecipeError:
        return
    assert check_recipe(recipe) == recipe


def test_the_manuals_examples_are_recipes():
    examples = re.findall(r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/recipes.md").read_text(), re.DOTALL)
    assert examples
    assert all(parse_recipe(example) != parse_recipe("") for example in examples)
