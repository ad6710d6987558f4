"""A site's recipe: what an admin knows about a site that the desk cannot guess."""

from .reading import MAX_LENGTH, RecipeError, check_recipe, parse_recipe

__all__ = ["MAX_LENGTH", "RecipeError", "check_recipe", "parse_recipe"]
