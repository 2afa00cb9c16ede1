"""What a project keeps beside its documents, and which of its files count."""

from csc_core.project.settings_files import settings_for

__all__ = ["settings_for"]
