"""Runs programs, to compare them or to call them. Nothing here uses the analysis or patterns."""

from pydps._check.api import check
from pydps._check.jitted import jit
from pydps._check.verdicts import CheckResult

__all__ = ["CheckResult", "check", "jit"]
