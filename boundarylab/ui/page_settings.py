"""Settings that belong to the frame around every page."""

from .settings import Switch

PRESENT = Switch(
    "present", "Projector", "Large type, thick marks and no sidebar.", False, shared=True
)
