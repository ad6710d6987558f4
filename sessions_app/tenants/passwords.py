from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import gettext


class LongEnough(MinimumLengthValidator):
    """In our own words, since Django has no Chinese for its refusal."""

    def get_error_message(self) -> str:
        return gettext("That password is too short. Use %d characters or more.") % self.min_length
