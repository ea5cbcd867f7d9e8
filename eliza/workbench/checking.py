"""All that can be said against a script file, in one pass."""

from typing import NamedTuple

from eliza.library import open_script
from eliza.notation.reader import read
from eliza.script.faults import Fault, ScriptError
from eliza.script.note import file_of
from eliza.workbench.lint import lint


class Finding(NamedTuple):
    fault: Fault
    severity: str  # "error" or "warning"


class Report(NamedTuple):
    """`source` is empty for a file that could not be read, and its one finding then names the file itself."""

    name: str
    source: str
    findings: list[Finding]

    def count_of(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def check(name: str, encoding: str | None = None) -> Report:
    notices: list[str] = []
    try:
        file = open_script(name, encoding=encoding, warn=notices.append)
    except ScriptError as error:
        return Report(name, "", [Finding(_placed(str(error), name), "error")])
    name = str(file.path)
    script, errors, warnings = read(file.text, file.read_list)
    warnings += [_placed(notice, name) for notice in notices]
    if script:
        faulty = {(file_of(fault.line), fault.line) for fault in (*errors, *warnings)}  # what was read there is a guess
        found = lint(script, file.text, file.read_list)
        warnings += [fault for fault in found if (file_of(fault.line), fault.line) not in faulty]
    findings = [Finding(fault, "error") for fault in errors] + [Finding(fault, "warning") for fault in warnings]
    return Report(name, file.text, sorted(findings, key=lambda each: (file_of(each.fault.line), each)))


def _placed(message: str, name: str) -> Fault:
    """A message about a whole file, which starts `name:` or `name:line:`, as a fault."""
    if not message.startswith(name + ":"):
        return Fault(0, 0, message)
    line, _, rest = message.removeprefix(name + ":").partition(" ")
    return Fault(int(line[:-1]), 1, rest) if line[:-1].isdecimal() else Fault(0, 0, rest)
