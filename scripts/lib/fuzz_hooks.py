"""What scripts/fuzz-http keeps schemathesis from sending."""

from typing import Any

import schemathesis


@schemathesis.hook
def filter_case(_context: schemathesis.HookContext, case: "schemathesis.Case[Any]") -> bool:
    """The server reads a blank body as none, which a schema can't say."""
    return not (isinstance(case.body, bytes) and case.body.isspace())
