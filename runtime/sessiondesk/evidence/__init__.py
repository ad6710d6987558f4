"""What may be recorded of an agent's work. Client, host and server share this package, so it does no I/O."""

from sessiondesk.evidence.capture import BadStep, batches, capture, read_steps
from sessiondesk.evidence.screen import SCREEN_SCRIPT

__all__ = ["SCREEN_SCRIPT", "BadStep", "batches", "capture", "read_steps"]
