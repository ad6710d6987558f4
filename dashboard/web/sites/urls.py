from django.urls import path

from dashboard.web.sites import policy, recipes, registry, rules, tiers, trial

urlpatterns = [
    path("sites/", registry.sites, name="sites"),
    path("sites/new/", registry.new_site, name="new_site"),
    path("sites/<uuid:site_id>/", registry.site, name="site"),
    path("sites/<uuid:site_id>/unregister/", registry.unregister, name="unregister_site"),
    path("sites/<uuid:site_id>/recipe/", recipes.recipe_form, name="recipe_form"),
    path("sites/<uuid:site_id>/recipe/toml/", recipes.recipe_text, name="recipe_text"),
    path("sites/<uuid:site_id>/recipe/test/", trial.recipe_trial, name="recipe_trial"),
    path("sites/<uuid:site_id>/rules/new/", rules.new_rule, name="new_rule"),
    path("sites/<uuid:site_id>/rules/remove/", rules.remove, name="remove_rule"),
    path("policy/", policy.policy, name="policy"),
    path("policy/from/<uuid:action_id>/", rules.rule_from_action, name="rule_from_action"),
    path("tiers/", tiers.tiers, name="tiers"),
]
